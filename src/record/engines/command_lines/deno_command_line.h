#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// The module that a Deno command line runs, "[eval]", or empty text if it names none. `arguments`
// starts with the program. `ask_help` gives what this Deno prints as the help of a subcommand.
std::string ScriptOfDeno(const std::vector<std::string>& arguments,
                         const std::function<std::string(std::string_view command)>& ask_help);

}  // namespace tickscope::internal
