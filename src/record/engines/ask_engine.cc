#include "record/engines/ask_engine.h"

#include <fmt/format.h>

#include <vector>

#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "os/process/launch.h"

namespace tickscope::internal {

std::string AskEngine(const std::string& program, const std::string& question,
                      const ToolFolder& tools) {
  const std::string cache = fmt::format("{}/answer{}", tools.FolderFor(program), question);
  if (auto cached = RealFiles().ReadWhole(cache)) return std::move(*cached);
  // Take the shims off PATH. The program may be a version manager's wrapper that searches PATH, and
  // this query must not be recorded.
  std::vector<std::string> folders = SearchPath();
  std::erase(folders, tools.shims());
  Launch launch{program, {program}, {{"PATH", JoinSearchPath(folders)}, {"NODE_OPTIONS", ""}}};
  for (const std::string_view word : Split(question, ' ')) launch.arguments.emplace_back(word);
  std::string answer = OutputOf(launch);
  std::erase(answer, '\r');
  // A wrapper script's answer is not cached: in another working folder it may choose another
  // version.
  if (!answer.empty() && InterpreterOf(program).empty()) WriteToolFile(cache, answer);
  return answer;
}

}  // namespace tickscope::internal
