#pragma once

#include <functional>

#include "base/input.h"
#include "base/notes.h"
#include "model/profile.h"
#include "v8log/import_options.h"

namespace tickscope::internal {

// Reads a V8 log of any era and hands `deliver` one profile for each process in it. Damage is
// skipped and noted. Throws Error if the input is no V8 log or is past a limit.
void ImportV8Log(Input& input, const ImportOptions& options, Notes& notes,
                 const std::function<void(Profile)>& deliver);

}  // namespace tickscope::internal
