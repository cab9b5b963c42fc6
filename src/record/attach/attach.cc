#include "record/attach/attach.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text/strings.h"
#include "os/clock.h"
#include "os/inspect/live_process.h"
#include "os/process/proc_files.h"
#include "os/process/prompt_thread.h"
#include "os/process/stop_request.h"
#include "record/attach/node_process.h"
#include "record/monitor/schedule.h"
#include "record/output_folder.h"
#include "run_folder/cpu_file.h"

namespace tickscope::internal {
namespace {

RunFile DescribeAttachment(const AttachOptions& options) {
  RunFile run{CommandLineOf(options.process_ids.front()), WallClockMs()};
  // A server's arguments may hold secrets, and were not typed by the person who attaches.
  run.command.resize(std::min<size_t>(run.command.size(), 1));
  run.options.interval_us = options.interval;
  run.options.heap = options.samples_heap;
  run.is_attached = true;
  return run;
}

class Attachment {
 public:
  Attachment(const AttachOptions& options, Notes& notes)
      : options_(options),
        notes_(notes),
        run_(DescribeAttachment(options)),
        folder_(options.folder, run_),
        context_{folder_.path(),
                 run_.started_ms,
                 options.interval,
                 options.keeps_source,
                 notes,
                 options.say,
                 options.on_busy_tick,
                 options.follows_children || options.process_ids.size() > 1,
                 options.samples_heap} {}

  std::string Record() {
    try {
      for (const int64_t process_id : options_.process_ids) StartNamed(process_id);
    } catch (const Error&) {
      recorders_.clear();
      folder_.RemoveLogs();
      throw;
    }
    options_.say(fmt::format("recording into {}; Ctrl-C stops", folder_.path()));
    LookUntilEnd();
    while (!recorders_.empty()) Stop(recorders_.begin());
    if (!options_.follows_children) NoteChildrenLeftOut();
    if (!folder_.HoldsLogs())
      throw Error("nothing was recorded: {}",
                  failure_.empty() ? "no Node process was found" : failure_);
    folder_.Keep();
    RunEnd end{.write_error = folder_.FindWriteError()};
    Try([&] { folder_.AddToRunFile(EndLine(end)); });
    return folder_.path();
  }

 private:
  using Recorders = std::map<int64_t, std::unique_ptr<ProcessRecorder>>;

  Micros Now() const { return SteadyClockUs() - zero_; }

  // Once the recording has begun, a failure of one part becomes a note.
  template <typename Step>
  void Try(const Step& step) {
    try {
      step();
    } catch (const Error& error) {
      if (failure_.empty()) failure_ = error.what();
      notes_.Add("attach-incomplete", error.what());
    }
  }

  // With --children, the named process may be only a supervisor or a shell.
  void StartNamed(int64_t process_id) {
    RequireProcess(process_id);
    family_.insert(process_id);
    if (!options_.follows_children || RunsV8(process_id)) Start(process_id);
  }

  void Start(int64_t process_id) {
    if (!tried_.insert(process_id).second) return;
    RecordedProcess process = DescribeNodeProcess(process_id);
    process.started_ms = WallClockMs();
    recorders_[process_id] = options_.start(process_id, context_);
    folder_.AddToRunFile(ProcessLine(process));
  }

  // A descendant stays in the family when its parent ends. One that is not Node yet may become Node
  // by exec, so each is examined again every time.
  void StartNewDescendants() {
    std::erase_if(family_, [](int64_t member) { return !LivingParentOf(member); });
    std::erase_if(tried_, [&](int64_t member) { return !family_.contains(member); });
    for (const int64_t descendant : LivingDescendantsOf({family_.begin(), family_.end()})) {
      if (descendant != OwnProcessId()) family_.insert(descendant);
    }
    for (const int64_t member : family_) {
      if (!tried_.contains(member) && HasStartedV8(member)) Try([&] { Start(member); });
    }
  }

  // The id of npm, or of a cluster's primary, is easily taken for that of the server.
  void NoteChildrenLeftOut() {
    for (const int64_t descendant : LivingDescendantsOf(options_.process_ids)) {
      if (family_.contains(descendant) || !HasStartedV8(descendant)) continue;
      notes_.Add("children-left-out",
                 fmt::format("the child process {} also runs Node, and was not recorded; attach "
                             "to that, or add --children",
                             descendant));
    }
  }

  void LookUntilEnd() {
    constexpr Micros kFamilyPeriod = 100'000;
    const Micros end = options_.duration ? Now() + *options_.duration : INT64_MAX;
    Schedule family;
    Schedule cpu;
    for (Micros now = Now(), next = now; now < end && !StopRequest::WasMade(); now = Now()) {
      if (options_.follows_children && family.IsDue(now, kFamilyPeriod)) StartNewDescendants();
      if (recorders_.empty() && (!options_.follows_children || family_.empty())) return;
      for (auto at = recorders_.begin(); at != recorders_.end();) {
        bool goes_on = false;
        Try([&] { goes_on = at->second->Look(); });
        at = goes_on ? std::next(at) : Stop(at);
      }
      if (cpu.IsDue(now, std::clamp<Micros>(now / 50, 20'000, 250'000))) {
        for (const auto& [process_id, recorder] : recorders_) AddCpuReading(process_id, *recorder);
      }
      Micros pause = kFamilyPeriod;
      for (const auto& [process_id, recorder] : recorders_)
        pause = std::min(pause, recorder->PauseAfterLook(options_.interval));
      if (options_.on_look) options_.on_look();
      next = std::max(next + pause, Now());
      StopRequest::Sleep(std::chrono::microseconds(next - Now()));
    }
  }

  void AddCpuReading(int64_t process_id, ProcessRecorder& recorder) {
    std::optional<CpuReading> reading = recorder.ReadCpu();
    if (!reading) return;
    reading->time = Now();
    Try([&] {
      if (!cpu_file_) {
        cpu_file_.emplace(PathIn(folder_.path(), kCpuFileName), LineWriter::Mode::kCreate);
        cpu_file_->Add(CpuHeaderLine());
      }
      cpu_file_->Add(CpuLine(process_id, *reading));
    });
  }

  Recorders::iterator Stop(Recorders::iterator at) {
    AddCpuReading(at->first, *at->second);
    Try([&] { at->second->Finish(); });
    return recorders_.erase(at);
  }

  const AttachOptions& options_;
  Notes& notes_;
  const StopRequest
      stop_request_;  // It outlives the recorders, whose clean-up must not be cut off.
  const RunFile run_;
  const Micros zero_ = SteadyClockUsAt(run_.started_ms);
  OutputFolder folder_;
  const RecorderContext context_;
  std::optional<LineWriter> cpu_file_;
  Recorders recorders_;
  std::set<int64_t> family_;  // The named processes and, with --children, their descendants.
  std::set<int64_t> tried_;
  std::string failure_;  // The first.
};

}  // namespace

std::string Attach(const AttachOptions& options, Notes& notes) {
  RaiseDescriptorLimit();  // Each thread that is sampled takes three.
  MakeThreadPrompt(OwnProcessId());
  return Attachment(options, notes).Record();
}

}  // namespace tickscope::internal
