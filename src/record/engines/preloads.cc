#include "record/engines/preloads.h"

#include <fmt/core.h>

#include "base/text/strings.h"
#include "embedded/preloads.h"

namespace tickscope::internal {

std::string CodeOnly(std::string_view file_name) {
  std::string_view script;
  for (const embedded::EmbeddedFile& file : embedded::kPreloads) {
    if (file.name == file_name) script = file.text;
  }
  std::string code;
  while (!script.empty()) {
    const std::string_view line = Trim(TakeUntil(script, '\n'));
    const bool is_comment = line.starts_with("//") || line.starts_with('*') || line == "/**" ||
                            (line.starts_with("/**") && line.find("*/") == line.size() - 2);
    code.append(is_comment ? "" : line).push_back('\n');
  }
  return code;
}

std::string ScriptCalledWith(std::string_view file_name, std::string_view argument) {
  return fmt::format("{}({});\n", CodeOnly(file_name), argument);
}

}  // namespace tickscope::internal
