#include "record/engines/preloads.h"

#include <fmt/core.h>

#include "base/text/strings.h"
#include "embedded/preloads.h"
#include "model/recording.h"
#include "record/launch/shim.h"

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

std::string PreloadFolder(const std::string& program, const ToolFolder& tools) {
  return tools.FolderFor(program).append(kRecorderScriptFolder);
}

void PrepareForChildren(const std::string& program, std::string_view engine_name,
                        const std::vector<std::string>& added, const ToolFolder& tools,
                        JsonWriter& settings) {
  const std::string shim = fmt::format("{}/{}", tools.FolderFor(program), engine_name);
  WriteShim(shim, program, tools);
  WriteToolFile(PreloadFolder(program, tools) + "children.cjs", CodeOnly("children.cjs"));
  settings.Key("added").BeginArray();
  for (const std::string& word : added) settings.Value(word);
  settings.EndArray().Field("shim", shim).Field("recorder", tools.recorder());
}

}  // namespace tickscope::internal
