#include "import/v8/code/script_identity.h"

#include <algorithm>

#include "model/declared_name.h"
#include "source/category.h"
#include "source/script_text.h"
#include "source/urls.h"

namespace tickscope::internal {

std::string ShownScriptUrl(const Profile& profile, ScriptId script, std::string_view logged_url) {
  const Script& row = profile.scripts[script];
  std::string declared = DeclaredScriptName(profile.strings[row.source], row.source_is_escaped);
  // Node ends a TypeScript file with a comment that spells the file's own name as a URL.
  if (declared.empty() || PathOrUrl(declared) == PathOrUrl(logged_url))
    return std::string(logged_url);
  // A file of an installed package must still count for that package.
  return FindPackage(logged_url).is_in_node_modules ? ResolveSource(logged_url, declared)
                                                    : declared;
}

void InferScriptOffsets(Profile& profile, ScriptId script, int64_t start, EnginePosition position) {
  Script& row = profile.scripts[script];
  const auto in_text = ScriptText(profile.strings[row.source], row.source_is_escaped).Locate(start);
  if (!in_text) return;
  const auto difference = [](int64_t by_engine, int64_t by_text) {
    return static_cast<int32_t>(std::max<int64_t>(by_engine - by_text, -INT32_MAX));
  };
  row.line_offset = difference(position.line, in_text->line);
  row.column_offset = in_text->line == 1 ? difference(position.column, in_text->column) : 0;
}

}  // namespace tickscope::internal
