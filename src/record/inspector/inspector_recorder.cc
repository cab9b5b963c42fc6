#include "record/inspector/inspector_recorder.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/io/files.h"
#include "base/lists.h"
#include "os/clock.h"
#include "os/files/file_sinks.h"
#include "os/process/proc_files.h"
#include "os/process/process_age.h"
#include "record/heap_sampling.h"
#include "record/inspector/heap_sampler.h"
#include "record/inspector/inspector_flags.h"
#include "record/inspector/open_inspector.h"
#include "record/inspector/thread_profiler.h"
#include "record/monitor/schedule.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {
namespace {

constexpr size_t kMostThreads = 1024;

class InspectorRecorder final : public ProcessRecorder {
 public:
  // Without `takes_time`, it only samples the heap.
  InspectorRecorder(int64_t process_id, const RecorderContext& context, bool takes_time)
      : process_id_(process_id),
        context_(context),
        takes_time_(takes_time),
        inspector_(process_id, context.may_have_several_processes, context.say) {
    connection().Send("NodeRuntime.notifyWhenWaitingForDisconnect", R"({"enabled":true})");
    AddThread("");
    if (context.samples_heap) {
      context.say(
          fmt::format("process {}: at the end it pauses once, to collect its garbage and "
                      "find the live objects",
                      process_id));
    }
    if (!takes_time) {
      FollowWorkers();
      return;
    }
    context.notes.Add(
        "inspector-inlining",
        "recorded through the inspector, which can blame the outer function for the time of code "
        "that was inlined into it, or was compiled before the recording, such as a loop that is "
        "already running");
    if (takes_parts_) return;
    context.say(
        fmt::format("process {}: it runs Node's own profiler or coverage, so its samples are saved "
                    "only at the end",
                    process_id));
    FollowWorkers();
  }

  bool Look() override {
    const Micros deadline = SteadyClockUs() + 20'000;
    while (SteadyClockUs() < deadline && HandleMessage({})) continue;
    if (is_exiting_ || !connection().is_open()) return false;
    if (takes_parts_) {
      for (auto& [worker, thread] : threads_) thread.profiler.AskForPartIfDue();
    }
    if (!heaps_.empty() && cpu_check_.IsDue(SteadyClockUs(), 1'000'000) &&
        CpuTimeOfProcessUs(process_id_) > cpu_before_ + kMostHeapSamplingCpu) {
      for (auto& [worker, heap] : heaps_) heap.AskToFinish(/*is_cut_short=*/true);
    }
    return true;
  }

  void Finish() override {
    is_finishing_ = true;
    for (auto& [worker, thread] : threads_) thread.profiler.AskForLastPart();
    for (auto& [worker, heap] : heaps_) heap.AskToFinish(/*is_cut_short=*/false);
    // A large heap takes seconds to collect.
    const Micros deadline = SteadyClockUs() + (heaps_.empty() ? 3'000'000 : 15'000'000);
    while (AwaitsReply() && connection().is_open() && SteadyClockUs() < deadline)
      HandleMessage(std::chrono::milliseconds(10));
    const bool was_cut_off = !connection().is_open();
    if (is_exiting_) connection().Close();  // That is what the process is waiting for.
    if (!AwaitsReply()) return;
    throw Error("process {}: its last samples are lost, because {}", process_id_,
                was_cut_off ? "it was killed or its inspector broke off"
                            : "a thread did not answer; it may be blocked in native code");
  }

 private:
  struct ProfiledThread {
    ProfiledThread(InspectorConnection& connection, const std::string& worker, Micros interval)
        : profiler(connection, worker, interval) {}

    ThreadProfiler profiler;
    std::string path;  // Empty until the first part is saved.
  };

  InspectorConnection& connection() { return inspector_.connection(); }

  bool AwaitsReply() const {
    return AnyOf(threads_, [](const auto& entry) { return entry.second.profiler.awaits_part(); }) ||
           AnyOf(heaps_, [](const auto& entry) { return entry.second.awaits_reply(); });
  }

  // Workers are never asked to wait for this client: on Node 20 to 26, a worker that waits at its
  // end deadlocks with a main thread that is exiting.
  void FollowWorkers() {
    connection().Send("NodeWorker.enable", R"({"waitForDebuggerOnStart":false})");
  }

  void AddThread(const std::string& worker) {
    if (is_finishing_ || std::max(threads_.size(), heaps_.size()) == kMostThreads) return;
    if (takes_time_) threads_.try_emplace(worker, connection(), worker, context_.interval);
    if (!context_.samples_heap) return;
    const std::string name = HeapFileName({process_id_, WallClockMs()}, heap_count_++);
    heaps_.try_emplace(worker, connection(), worker, PathIn(context_.folder, name));
  }

  // Returns false if there was none.
  bool HandleMessage(std::chrono::milliseconds wait) {
    std::optional<InspectorMessage> message = connection().Receive(wait);
    if (!message) return false;
    const Json json = message->document.root();
    if (const auto event = json["method"].String()) {
      if (message->worker.empty()) HandleEvent(*event, json["params"]);
      return true;
    }
    try {
      HandleReply(*message);
    } catch (const Error& error) {
      throw Error("process {}: its profile cannot be taken: {}", process_id_, error.what());
    }
    return true;
  }

  void HandleEvent(std::string_view event, Json parameters) {
    is_exiting_ |= event == "NodeRuntime.waitingForDisconnect";
    const std::string worker(parameters["sessionId"].String().value_or(""));
    if (worker.empty()) return;
    if (event == "NodeWorker.attachedToWorker") AddThread(worker);
    if (event == "NodeWorker.detachedFromWorker" &&
        threads_.erase(worker) + heaps_.erase(worker) != 0) {
      context_.notes.Add("inspector-worker-ended",
                         "a worker ended during the recording, and the inspector loses the samples "
                         "that such a thread has not yet handed over");
    }
  }

  void HandleReply(InspectorMessage& reply) {
    const auto heap = heaps_.find(reply.worker);
    if (heap != heaps_.end() && heap->second.Take(reply)) return;
    const auto thread = threads_.find(reply.worker);
    if (thread == threads_.end() || !thread->second.profiler.Take(reply.document.root())) return;
    const bool is_first_file = times_in_names_.empty();
    Save(thread->second);
    // A process's first file is read as its main thread's, so no worker may save a part earlier.
    if (is_first_file && !is_finishing_) FollowWorkers();
  }

  void Save(ProfiledThread& thread) {
    if (thread.path.empty()) thread.path = NewPath(thread.profiler.StartTime());
    const std::unique_ptr<Sink> file = OpenFileSink(thread.path);
    thread.profiler.profile().Write(*file);
    file->Close();
  }

  // The name holds the time at which the profile starts. Threads that start in the same millisecond
  // are moved apart.
  std::string NewPath(Micros start) {
    int64_t opened_ms = context_.started_ms + (start - zero_) / 1000;
    if (!times_in_names_.empty()) opened_ms = std::max(opened_ms, *times_in_names_.begin());
    while (!times_in_names_.insert(opened_ms).second) ++opened_ms;
    return PathIn(context_.folder, RecordedStem({process_id_, opened_ms}) + ".cpuprofile");
  }

  const int64_t process_id_;
  const RecorderContext& context_;
  const bool takes_time_;
  const Micros cpu_before_ = CpuTimeOfProcessUs(process_id_).value_or(0);
  const Micros zero_ = SteadyClockUsAt(context_.started_ms);
  // Node's own profiler hears of each part, and complains about it on the process's stderr.
  const bool takes_parts_ = !InspectorFlagsOf(process_id_).profiles_itself;
  OpenInspector inspector_;
  std::map<std::string, ProfiledThread> threads_;  // By worker; the main thread's key is empty.
  std::map<std::string, HeapSampler> heaps_;
  size_t heap_count_ = 0;
  Schedule cpu_check_;
  std::set<int64_t> times_in_names_;
  bool is_exiting_ = false;
  bool is_finishing_ = false;
};

// Node 20 to 24 abort if SIGUSR1 arrives while they are exiting, which cannot be seen from outside.
// A short-lived child spends much of its life doing that, so it is not signalled at all.
bool IsTooYoungToSignal(int64_t process_id) {
  const auto age = AgeOfProcess(process_id);
  return age && *age < std::chrono::seconds(1);
}

// Starts to record a process once it is old enough, without holding up the others.
class DelayedRecorder final : public ProcessRecorder {
 public:
  DelayedRecorder(int64_t process_id, const RecorderContext& context, bool takes_time)
      : process_id_(process_id), context_(context), takes_time_(takes_time) {}

  bool Look() override {
    if (recorder_) return recorder_->Look();
    if (!LivingParentOf(process_id_)) {
      context_.notes.Add("inspector-short-process",
                         "a process that lived for less than a second was not recorded; `tickscope "
                         "run` records such processes");
      return false;
    }
    if (!IsTooYoungToSignal(process_id_)) recorder_.emplace(process_id_, context_, takes_time_);
    return true;
  }

  void Finish() override {
    if (recorder_) recorder_->Finish();
  }

 private:
  const int64_t process_id_;
  const RecorderContext& context_;
  const bool takes_time_;
  std::optional<InspectorRecorder> recorder_;
};

std::unique_ptr<ProcessRecorder> StartInspectorRecorder(int64_t process_id,
                                                        const RecorderContext& context,
                                                        bool takes_time) {
  if (context.may_have_several_processes && IsTooYoungToSignal(process_id))
    return std::make_unique<DelayedRecorder>(process_id, context, takes_time);
  return std::make_unique<InspectorRecorder>(process_id, context, takes_time);
}

class TimeAndHeapRecorder final : public ProcessRecorder {
 public:
  TimeAndHeapRecorder(std::unique_ptr<ProcessRecorder> time, std::unique_ptr<ProcessRecorder> heap)
      : heap_(std::move(heap)), time_(std::move(time)) {}

  // A process that is exiting waits for the inspector's client, so its heap is saved at once.
  bool Look() override {
    if (heap_ && !heap_->Look()) std::exchange(heap_, nullptr)->Finish();
    return time_->Look();
  }
  Micros PauseAfterLook(Micros interval) const override { return time_->PauseAfterLook(interval); }
  std::optional<CpuReading> ReadCpu() override { return time_->ReadCpu(); }

  // The pause for the heap is kept out of the recorded time.
  void Finish() override {
    std::exchange(time_, nullptr)->Finish();
    if (heap_) heap_->Finish();
  }

 private:
  std::unique_ptr<ProcessRecorder> heap_;
  std::unique_ptr<ProcessRecorder> time_;
};

}  // namespace

std::unique_ptr<ProcessRecorder> RecordByInspector(int64_t process_id,
                                                   const RecorderContext& context) {
  return StartInspectorRecorder(process_id, context, /*takes_time=*/true);
}

std::unique_ptr<ProcessRecorder> AddHeapSampling(std::unique_ptr<ProcessRecorder> time,
                                                 int64_t process_id,
                                                 const RecorderContext& context) {
  return std::make_unique<TimeAndHeapRecorder>(
      std::move(time), StartInspectorRecorder(process_id, context, /*takes_time=*/false));
}

}  // namespace tickscope::internal
