#include "record/inspector/inspector_recorder.h"

#include "base/error.h"

namespace tickscope::internal {

std::unique_ptr<ProcessRecorder> RecordByInspector(int64_t process_id,
                                                   const RecorderContext& /*context*/) {
  throw Error("process {}: this build cannot use the inspector", process_id);
}

}  // namespace tickscope::internal
