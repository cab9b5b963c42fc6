#include "support/made_up_run.h"

#include <fmt/core.h>

#include "load/find_inputs.h"
#include "load/load.h"
#include "os/files/real_files.h"
#include "run_folder/cpu_file.h"
#include "view/build_view.h"

namespace tickscope::internal {

MadeUpRun::MadeUpRun(TimedLog log)
    : log_(log.Add("code-creation,Eval,10,0,0x800000,5, tickscope-loop-7-1:1:1,0x8,~").text()) {}

MadeUpRun& MadeUpRun::Turn(double ms) {
  turns_ += fmt::format("[{:.0f},null]\n", ms * 1000);
  last_turn_ms_ = ms;
  return *this;
}

MadeUpRun& MadeUpRun::TimerTurn(double ms) {
  turns_ += fmt::format("[{:.0f},{:.0f}]\n", ms * 1000, (last_turn_ms_ + 10) * 1000);
  return *this;
}

MadeUpRun& MadeUpRun::Reading(const CpuReading& reading) {
  readings_ += CpuLine(process.process_id, reading) + "\n";
  return *this;
}

View MadeUpRun::Read(const Filter& filter) {
  folder_.Write(kRunFileName, fmt::format("{}\n{}\n{}\n", HeaderLine({{"node"}, 1000}),
                                          ProcessLine(process), end ? EndLine(*end) : ""));
  folder_.Write("isolate-0x1-7-7-1000-v8.log", log_);
  folder_.Write("tickscope-loop-7-1.jsonl",
                fmt::format(R"({{"format":"tickscope-loop","version":1,"node":"{}"}}{}{})",
                            node_version, "\n", turns_));
  if (!readings_.empty()) folder_.Write(kCpuFileName, CpuHeaderLine() + "\n" + readings_);
  notes_ = Notes();
  RecordedRuns runs(RealFiles());
  profile_ = LoadProfile(runs, ExpandFolders(runs, {folder_.path()}, notes_), {}, notes_);
  return BuildView(profile_, filter, Detail::kFunction, notes_);
}

}  // namespace tickscope::internal
