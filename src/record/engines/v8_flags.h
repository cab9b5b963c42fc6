#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/launch/tool_folder.h"
#include "run_folder/run_file.h"

// Chooses the V8 flags that record a program, for Node and Deno.

namespace tickscope::internal {

// Returns V8's list of its flags, which `program` prints when given `argument`. Unlike a table of
// versions, it is also right for future releases and unusual builds. Throws Error if the program
// cannot profile.
std::string V8FlagListing(const std::string& program, const std::string& argument,
                          const ToolFolder& tools);

bool ListsV8Flag(std::string_view listing, std::string_view flag);

// Whether the Maglev compiler is on by default.
bool UsesMaglev(std::string_view listing);
bool IsFromV8Fourteen(std::string_view listing);

// The flags that record what `options` ask for, limited to those in `listing`. Only `all_lines`
// turns a compiler off. `own_flags` are the flags that the user gave.
std::vector<std::string> V8RecordingFlags(std::string_view listing, const RecordOptions& options,
                                          const std::vector<std::string>& own_flags,
                                          const ToolFolder& tools);

// Sets `logs_deopts` and `v8_flags` of `process`. `own_flags` may also hold options of the runtime
// that are not V8's; those are left out.
void DescribeV8Flags(std::string_view listing, const std::vector<std::string>& recording_flags,
                     const std::vector<std::string>& own_flags, RecordedProcess& process);

}  // namespace tickscope::internal
