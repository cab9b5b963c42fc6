#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/io/input.h"
#include "base/notes.h"
#include "import/import_options.h"
#include "model/profile.h"

// The formats that tickscope reads, and the choice of an importer. A new format is one more row of
// the table in formats.cc.

namespace tickscope::internal {

// Reads one input, whose format is recognised from its content. It delivers one profile, or one for
// each process if V8 logs were joined. Throws Error if the input cannot be used.
void ReadInput(Input& input, const ImportOptions& options, Notes& notes,
               const std::function<void(Profile)>& deliver);

// Turns "v8.log.gz" or "v8.log.zst" into "v8.log", and leaves other names as they are.
std::string_view WithoutCompressionEnding(std::string_view name);

enum class EndingRank : uint8_t { kUsual, kLastResort };

// Whether a file in a folder is taken for a profile. It may be compressed. Endings of the last
// resort are for a folder that has no file with a usual one.
bool HasEndingOfFormat(std::string_view name, EndingRank rank);

// The usual ending of each format, for messages: "*.log, *.cpuprofile or *.pprof".
std::string UsualEndings();

}  // namespace tickscope::internal
