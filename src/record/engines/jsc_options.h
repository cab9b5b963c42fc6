#pragma once

#include <string>
#include <string_view>

#include "record/engines/engine.h"

// What the two hosts of JavaScriptCore, Bun and the jsc shell, have in common.

namespace tickscope::internal {

// Sets JavaScriptCore's options, as environment variables that start with `prefix`, and diverts its
// bytecode listings if `options` ask for them. Returns the path that the samples should be saved
// to. Call it from Launch::before_exec, in the process that is about to become the engine.
std::string StartJscOutputs(std::string_view prefix, const RecordOptions& options,
                            const ToolFolder& tools, Launch& launch);

}  // namespace tickscope::internal
