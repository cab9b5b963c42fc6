#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/launch/tool_folder.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

// V8's list of its flags, which `program` prints when given `argument`. Asked once in a run. This
// serves better than a version: it is right for releases and builds that nobody has looked at.
// Throws Error if the program cannot profile.
std::string V8FlagListing(const std::string& program, const std::string& argument,
                          const ToolFolder& tools);

bool ListsV8Flag(std::string_view listing, std::string_view flag);

// The flags, of those in `listing`, that record what `options` ask for. None affects the code that
// V8 generates. `own_flags` are the user's.
std::vector<std::string> V8RecordingFlags(std::string_view listing, const RecordOptions& options,
                                          const std::vector<std::string>& own_flags,
                                          const ToolFolder& tools);

// Fills in what `process` says of V8's flags. `own_flags` may hold the runtime's other options too.
void DescribeV8Flags(std::string_view listing, const std::vector<std::string>& recording_flags,
                     const std::vector<std::string>& own_flags, RecordedProcess& process);

}  // namespace tickscope::internal
