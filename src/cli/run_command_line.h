#pragma once

#include <string>
#include <vector>

namespace tickscope::internal {

// Runs the words after the program's name, reports any failure, and returns the exit status.
int RunCommandLine(std::vector<std::string> words);

}  // namespace tickscope::internal
