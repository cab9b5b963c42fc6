#pragma once

#include <string>
#include <vector>

#include "base/notes.h"
#include "load/recorded_run.h"
#include "model/measure.h"

// Applies --measure to the inputs. A recorded run keeps its heap samples in files beside its logs.

namespace tickscope::internal {

// The heap files of the processes that wrote these logs, and the files that are no logs of a
// recorded run. Notes the threads that should have left a heap file and did not.
std::vector<std::string> HeapFilesFor(RecordedRuns& runs, const std::vector<std::string>& files,
                                      Notes& notes);

// The files to read in place of `files`. Throws Error if memory is chosen and none has any.
std::vector<std::string> FilesWithMeasure(RecordedRuns& runs, const std::vector<std::string>& files,
                                          MeasureChoice choice, Notes& notes);

// See ImportOptions::read_log_with_mark. Only the logs of the heap file's process are searched.
Profile ReadLogWithMark(const RecordedRuns::Found& heap_file, std::string_view mark);

// Throws Error unless what was read from `file` is what the user chose.
void RequireChosenMeasure(const std::string& file, const Measure& measure, MeasureChoice choice);

}  // namespace tickscope::internal
