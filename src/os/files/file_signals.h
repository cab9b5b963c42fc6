#pragma once

#include "base/notes.h"

namespace tickscope::internal {

// Keeps two things that can happen to a file from killing this process. A write past `ulimit -f`
// then fails with an error. A mapped binary that is truncated meanwhile reads as zeros. Programs
// that this one starts are not affected.
void SurviveFileSignals();

// Adds a note if the second has happened.
void NoteTruncatedBinaries(Notes& notes);

}  // namespace tickscope::internal
