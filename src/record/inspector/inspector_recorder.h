#pragma once

#include "record/attach/process_recorder.h"

namespace tickscope::internal {

// Records a Node process through its inspector, which this opens if it has to. That pauses the
// process and opens a port, so it is used only when the user asks for it.
std::unique_ptr<ProcessRecorder> RecordByInspector(int64_t process_id,
                                                   const RecorderContext& context);

// Adds to `time`, which records the process's time by other means, the sampling of its heap. That
// needs the inspector in the same way.
std::unique_ptr<ProcessRecorder> AddHeapSampling(std::unique_ptr<ProcessRecorder> time,
                                                 int64_t process_id,
                                                 const RecorderContext& context);

}  // namespace tickscope::internal
