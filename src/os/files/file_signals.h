#pragma once

#include "base/notes.h"

namespace tickscope::internal {

// Installs handlers for two signals that would otherwise kill this process. A write past `ulimit
// -f` (SIGXFSZ) then fails with an error. If a mapped binary is truncated (SIGBUS), its lost part
// reads as zeros. Programs that this process starts are not affected.
void SurviveFileSignals();

// Adds a note if a mapped binary was truncated.
void NoteTruncatedBinaries(Notes& notes);

}  // namespace tickscope::internal
