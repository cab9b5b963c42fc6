#pragma once

#include <string>

#include "record/launch/tool_folder.h"

namespace tickscope::internal {

// What `program` prints when given the words of `question`. It is cached for the run, unless the
// program is a script.
std::string AskEngine(const std::string& program, const std::string& question,
                      const ToolFolder& tools);

}  // namespace tickscope::internal
