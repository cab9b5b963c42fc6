#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

struct NodeCommandLine {
  std::vector<std::string> flags;  // Including those in NODE_OPTIONS.
  std::string script;

  // `spaced_list` has a space before and after each of its flags.
  bool HasOneOf(std::string_view spaced_list) const;
};

// `arguments` starts with the program. `node_options` is the value of NODE_OPTIONS. `ask_help`
// gives what this Node prints for --help, to tell whether an option that is not known here takes a
// value.
NodeCommandLine ReadNodeCommandLine(const std::vector<std::string>& arguments,
                                    std::string_view node_options = "",
                                    const std::function<std::string()>& ask_help = {});

// "npm" for /usr/bin/npm and npm-cli.js, "yarn" for yarn-4.1.0.cjs; empty for other scripts.
std::string_view PackageManagerOf(std::string_view script);

}  // namespace tickscope::internal
