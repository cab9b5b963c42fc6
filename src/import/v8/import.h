#pragma once

#include <functional>

#include "base/io/input.h"
#include "base/notes.h"
#include "import/import_options.h"
#include "model/profile.h"

// The entry point for V8 logs. scan/ cuts a log into records, records/ parses them, code/ follows
// the generated code, and replay/ applies the records in order to build a profile.

namespace tickscope::internal {

// Reads a V8 log of any era and hands `deliver` one profile for each process in it. Damage is
// skipped and noted. Throws Error if the input is no V8 log or is past a limit.
void ImportV8Log(Input& input, const ImportOptions& options, Notes& notes,
                 const std::function<void(Profile)>& deliver);

}  // namespace tickscope::internal
