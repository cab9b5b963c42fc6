// The WebAssembly build cannot look into another process. These take the place of all that does.

#include "base/error.h"
#include "record/attach/attach.h"
#include "record/attach/node_process.h"
#include "record/inspector/inspector_recorder.h"
#include "record/monitor/run_monitor.h"
#include "record/outside/outside_recorder.h"
#include "record/outside/stack_dump.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void RefuseRunningProcess() {
  throw Error(
      "attach and dump need tickscope's build for Linux, and this is its WebAssembly build; start "
      "the program under `tickscope run`, or record it with `node --inspect` and Chrome DevTools "
      "and give tickscope the saved profile");
}

class BlindRunMonitor final : public RunMonitor {
 public:
  std::chrono::milliseconds Look() override { return std::chrono::milliseconds(500); }

  void Finish(Notes& notes) override {
    notes.Add("no-exact-stacks",
              "the WebAssembly build records no CPU times and no exact stacks, so warm code has no "
              "lines; `--all-lines` gives them");
  }
};

}  // namespace

std::unique_ptr<RunMonitor> StartRunMonitor(OutputFolder& /*folder*/, const RunFile& /*run*/) {
  return std::make_unique<BlindRunMonitor>();
}

std::string Attach(const AttachOptions& /*options*/, Notes& /*notes*/) { RefuseRunningProcess(); }

void RequireProcess(int64_t /*process_id*/) { RefuseRunningProcess(); }

Profile DumpStacks(int64_t /*process_id*/) { RefuseRunningProcess(); }

std::unique_ptr<ProcessRecorder> RecordFromOutside(int64_t /*process_id*/,
                                                   std::optional<SampleTrigger> /*trigger*/,
                                                   BinaryCache& /*binaries*/,
                                                   const RecorderContext& /*context*/) {
  RefuseRunningProcess();
}

std::unique_ptr<ProcessRecorder> RecordByInspector(int64_t /*process_id*/,
                                                   const RecorderContext& /*context*/) {
  RefuseRunningProcess();
}

std::unique_ptr<ProcessRecorder> AddHeapSampling(std::unique_ptr<ProcessRecorder> /*time*/,
                                                 int64_t /*process_id*/,
                                                 const RecorderContext& /*context*/) {
  RefuseRunningProcess();
}

}  // namespace tickscope::internal
