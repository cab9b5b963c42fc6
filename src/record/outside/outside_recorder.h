#pragma once

#include "probe/native/address_space.h"
#include "record/attach/process_recorder.h"
#include "run_folder/sample_file.h"

namespace tickscope::internal {

// Records every thread of a Node process from outside. Without a `trigger` it uses perf, or ptrace
// where perf is refused. `binaries` must outlive the recorder.
std::unique_ptr<ProcessRecorder> RecordFromOutside(int64_t process_id,
                                                   std::optional<SampleTrigger> trigger,
                                                   BinaryCache& binaries,
                                                   const RecorderContext& context);

}  // namespace tickscope::internal
