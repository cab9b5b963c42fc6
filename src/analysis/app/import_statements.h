#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/profile.h"

namespace tickscope::internal {

// Finds out which module imported another, from the import statements in a profile's scripts. No
// stack shows that, since Node evaluates the modules of a graph one after another.
class ImportStatements {
 public:
  explicit ImportStatements(const Profile& profile);

  // The URL of the first script that names the module at `url` and was loaded before it. Empty if
  // there is none.
  std::string_view ImporterOf(std::string_view url) const;

 private:
  struct Statement {
    size_t order = 0;  // The script's place in the order of loading.
    std::string_view script;
    std::string path_in_package;
  };

  void ReadScript(size_t order, std::string_view url, std::string_view text);

  std::map<std::string, size_t, std::less<>> orders_;  // By path.
  // The first statement for each path, which is without its ending: a loader of TypeScript changes
  // it.
  std::map<std::string, Statement, std::less<>> by_path_;
  std::map<std::string, std::vector<Statement>, std::less<>> by_package_;
};

}  // namespace tickscope::internal
