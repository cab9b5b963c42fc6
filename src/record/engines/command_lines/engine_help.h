#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace tickscope::internal {

// What an engine's own help says about its command line. Unlike a table, it is also right for
// releases that do not exist yet.
class EngineHelp {
 public:
  // Reads the layouts of Node, Deno and Bun, with or without colours.
  explicit EngineHelp(std::string_view text = "");

  // Whether the option is shown with a value that may be the next word: "--name=...",
  // "--name <VALUE>" or "--name [<VALUE>]", but not "--name[=VALUE]". Of several letters after one
  // dash, only the last can take the next word.
  bool TakesValue(std::string_view option) const;

  bool ListsCommand(std::string_view word) const { return commands_.contains(word); }

 private:
  void AddOptionLine(std::string_view line);

  std::set<std::string, std::less<>> value_options_;
  std::set<std::string, std::less<>> commands_;
};

}  // namespace tickscope::internal
