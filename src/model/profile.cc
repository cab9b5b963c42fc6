#include "model/profile.h"

#include "model/logged_text.h"

namespace tickscope::internal {

std::string SourceText(const Profile& profile, ScriptId script) {
  const Script& row = profile.scripts[script];
  const std::string_view source = profile.strings[row.source];
  return row.source_is_escaped ? Unescape(source) : std::string(source);
}

}  // namespace tickscope::internal
