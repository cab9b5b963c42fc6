#include "record/outside/outside_recorder.h"

#include <fmt/core.h>

#include <map>

#include "base/lists.h"
#include "os/clock.h"
#include "os/inspect/thread_stop.h"
#include "record/monitor/schedule.h"
#include "record/outside/open_probe.h"
#include "record/outside/thread_list.h"
#include "record/outside/thread_sampler.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kInspectorRemedy =
    ". Or use `--method inspector`, which pauses the process and opens a port";

// Tries the wanted ways of sampling on the main thread, and returns the first that works.
SampleTrigger ChooseTrigger(int64_t process_id, std::optional<SampleTrigger> wanted,
                            const ProcessImage& image, const RecorderContext& context) {
  std::error_code error;
  std::string causes;
  if (wanted != SampleTrigger::kPtrace) {
    if (PerfRing::Open(process_id, {.interval_us = 1'000'000}, PerfRing::kShallowRingBytes,
                       error) ||
        error == std::errc::not_enough_memory)  // Each thread then falls back by itself.
      return SampleTrigger::kPerf;
    causes = fmt::format(
        "perf_event_open is refused ({}); it needs kernel.perf_event_paranoid=2 or less, and in a "
        "container the capability PERFMON",
        error.message());
  }
  if (wanted != SampleTrigger::kPerf) {
    std::string no_stack;
    if (StopAndCopy(process_id, image, no_stack, error)) {
      if (!wanted)
        context.notes.Add(
            "ptrace",
            causes + ". So ptrace was used, which stops a thread for a moment at each sample");
      return SampleTrigger::kPtrace;
    }
    causes += fmt::format(
        "{}ptrace is refused ({}); it needs a process that no debugger holds, and in a container "
        "the capability SYS_PTRACE",
        causes.empty() ? "" : ". And ", error.message());
  }
  throw Error("process {}: {}{}", process_id, causes, kInspectorRemedy);
}

class OutsideRecorder final : public ProcessRecorder {
 public:
  OutsideRecorder(int64_t process_id, std::optional<SampleTrigger> trigger, BinaryCache& binaries,
                  const RecorderContext& context)
      : probe_(OpenProbe(process_id, binaries, kInspectorRemedy)),
        shared_{*probe_, context, process_id,
                ChooseTrigger(process_id, trigger, probe_->image(), context),
                std::string(kStackBytes, '\0')},
        list_(process_id),
        cpu_before_(CpuTimeOfProcessUs(process_id).value_or(0)) {
    UpdateThreads(/*are_new=*/false);
    Write(false);
  }

  bool Look() override {
    constexpr Micros kListPeriod = 10'000;
    for (auto& [id, thread] : threads_) thread.sampler->Look();
    const Micros now = SteadyClockUs();
    if (listing_.IsDue(now, kListPeriod) && !UpdateThreads(/*are_new=*/true)) return false;
    if (writing_.IsDue(now, ThreadFile::kWritePeriod)) Write(false);
    return true;
  }

  // Each look may take a processor from the program. With perf, the kernel takes the samples and
  // notes the sleeps, so frequent looks are needed only to find the stacks of short blocking calls.
  Micros PauseAfterLook(Micros interval) const override {
    constexpr Micros kWatchfulTime = 2'000'000;
    constexpr int kRelaxedIntervals = 5;
    const bool is_relaxed = shared_.trigger == SampleTrigger::kPerf &&
                            !shared_.has_thread_without_ring &&
                            SteadyClockUs() - shared_.last_blocked > kWatchfulTime;
    return LookPeriod(is_relaxed ? kRelaxedIntervals * interval : interval);
  }

  std::optional<CpuReading> ReadCpu() override {
    const std::optional<Micros> total = CpuTimeOfProcessUs(shared_.process_id);
    if (!total) return std::nullopt;
    CpuReading reading = of_ended_;
    reading.total = *total - cpu_before_;
    reading.pool_threads = 0;
    for (auto& [id, thread] : threads_) AddCpu(thread, reading);
    return reading;
  }

  void Finish() override {
    for (auto& [id, thread] : threads_) thread.sampler->Look();
    Write(true);
  }

 private:
  // How much of a stack is copied by ptrace, or from a sleeping thread.
  static constexpr size_t kStackBytes = size_t{128} << 10;

  struct Followed {
    std::unique_ptr<ThreadSampler> sampler;
    ThreadTimes before;  // What it had used when the recording began.
    ThreadTimes latest;
  };

  // Returns false if the program has ended.
  bool UpdateThreads(bool are_new) {
    if (!list_.Update()) return false;
    for (const int64_t id : list_.ended()) {
      const auto ended = threads_.find(id);
      ended->second.sampler->Look();
      WriteThread(*ended->second.sampler, true);
      AddCpu(ended->second, of_ended_);
      threads_.erase(ended);
    }
    for (const ProcThread& thread : list_.started()) {
      // The file that was opened first is taken for the main thread's.
      const int64_t opened_ms =
          thread.id == shared_.process_id ? started_ms_ : std::max(started_ms_ + 1, WallClockMs());
      const ThreadTimes before = are_new ? ThreadTimes() : thread.Times().value_or(ThreadTimes());
      threads_[thread.id] = {std::make_unique<ThreadSampler>(shared_, thread, opened_ms), before,
                             before};
    }
    return true;
  }

  static void AddCpu(Followed& thread, CpuReading& reading) {
    thread.latest = thread.sampler->thread().Times().value_or(thread.latest);
    const Micros ran = thread.latest.running_us - thread.before.running_us;
    const ThreadRole role = thread.sampler->role();
    const Micros queued = thread.latest.queued_us - thread.before.queued_us;
    if (role == ThreadRole::kMain) reading.main += ran + queued;
    if (role == ThreadRole::kPool) reading.AddPoolThread(ran, queued);
    if (role == ThreadRole::kHelper) reading.helpers += ran;
  }

  void WriteThread(ThreadSampler& sampler, bool is_last) {
    const std::error_code error = sampler.error();
    if (is_last && error && error != std::errc::no_such_process) {
      shared_.context.notes.Add(
          "thread-not-sampled",
          fmt::format("a thread of process {} could not be sampled ({}), so "
                      "the time in which it ran is missing; try sudo, or another --method",
                      shared_.process_id, error.message()));
    }
    sampler.Write(is_last);
  }

  void Write(bool is_last) {
    for (auto& [id, thread] : threads_) WriteThread(*thread.sampler, is_last);
  }

  std::unique_ptr<ProcessProbe> probe_;
  ThreadSampler::Shared shared_;
  ThreadList list_;
  const int64_t started_ms_ = WallClockMs();
  const Micros cpu_before_;
  std::map<int64_t, Followed> threads_;
  CpuReading of_ended_;
  Schedule listing_;
  Schedule writing_;
};

}  // namespace

std::unique_ptr<ProcessRecorder> RecordFromOutside(int64_t process_id,
                                                   std::optional<SampleTrigger> trigger,
                                                   BinaryCache& binaries,
                                                   const RecorderContext& context) {
  return std::make_unique<OutsideRecorder>(process_id, trigger, binaries, context);
}

}  // namespace tickscope::internal
