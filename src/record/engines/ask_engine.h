#pragma once

#include <string>

#include "record/launch/tool_folder.h"

namespace tickscope::internal {

// What `program` prints when given `argument`. It is cached for the run, unless the program is a
// script.
std::string AskEngine(const std::string& program, const std::string& argument,
                      const ToolFolder& tools);

}  // namespace tickscope::internal
