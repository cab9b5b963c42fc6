#include "import/trace/trace_import.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text/strings.h"
#include "import/common/common_clock.h"
#include "import/cpuprofile/sample_list.h"
#include "import/trace/task_list.h"
#include "import/trace/traced_profiles.h"

namespace tickscope::internal {
namespace {

// A browser's workers are "DedicatedWorker thread" and the like, and Node's are "[worker 1]".
ThreadRole RoleOfTracedThread(std::string_view name) {
  return Contains(name, "orker") || Contains(name, "orklet") ? ThreadRole::kWorker
                                                             : ThreadRole::kMain;
}

class TraceImporter final : public JsonImporter {
 public:
  ElementReader ReaderOf(const JsonList& list) override {
    if (!IsListOfTraceEvents(list)) return {};
    return [this](Json event) { return AddEvent(event); };
  }

  bool Recognises(Json root) const override {
    return has_events_ || root["traceEvents"].is_array();
  }

  // A program that is killed leaves its trace without an end.
  bool ReadsCutFile() const override { return has_events_; }

  Profile Read(Json /*root*/, const Origin& origin) override {
    std::vector<TracedProfile> profiles = profiles_.Take(origin);
    if (profiles.empty()) RefuseWithoutSamples(origin);
    ProfileBuilder builder;
    std::vector<ThreadBuilder> threads;
    for (TracedProfile& profile : profiles)
      AddTicks(profile, builder, threads.emplace_back(builder, origin.name()), origin);
    const Micros first_time = threads.front().thread().samples.front().time;
    StartCommonClock(threads, kAssumedInterval, origin);
    const Micros zero = first_time - threads.front().thread().samples.front().time;
    for (size_t i = 0; i < threads.size(); ++i)
      tasks_[profiles[i].thread].AddTimers(zero, builder, std::move(threads[i]).Finish({}));
    return std::move(builder).Finish();
  }

 private:
  bool AddEvent(Json event) {
    const std::string_view phase = event["ph"].Text();
    if (phase.empty()) return false;
    has_events_ = true;
    const std::string_view name = event["name"].Text();
    if (name == "RunTask" || name == "ThreadControllerImpl::RunTask") {
      AddTask(phase, event);
      return false;  // A task takes a tenth of its text, which the limits on compression bound.
    }
    return names_.Add(event) || profiles_.Add(event);
  }

  // Browsers write a task as one event "X". Only one that has not ended has "B", and no "E".
  void AddTask(std::string_view phase, Json event) {
    const std::optional<Micros> time = TimeFrom(event["ts"].Number());
    if (!time) return;
    const TraceThreadId thread = ThreadOfTraceEvent(event);
    if (phase == "X") tasks_[thread].Add(*time, TimeFrom(event["dur"].Number()));
    if (phase == "B") open_tasks_[thread].push_back(*time);
    if (phase == "E" && !open_tasks_[thread].empty()) {
      tasks_[thread].Add(open_tasks_[thread].back(), *time - open_tasks_[thread].back());
      open_tasks_[thread].pop_back();
    }
  }

  void AddTicks(TracedProfile& profile, ProfileBuilder& builder, ThreadBuilder& ticks,
                const Origin& origin) {
    CpuprofileData data = std::move(profile.data);
    const CpuprofileTree tree(data, CpuprofileTree::Ids::kPartial, origin);
    NodeStacks stacks(data, tree, profiles_.frames(), NodeWriter::kV8, builder, origin);
    SampleList(data, tree, stacks, builder, "timeDeltas", origin).AddTicks(profile.start, ticks);
    Thread& thread = ticks.thread();
    thread.name = names_.Of(profile.thread);
    thread.role = RoleOfTracedThread(thread.name);
    thread.process_id = profile.thread.first;
    TaskList& tasks = tasks_[profile.thread];
    for (const Micros start : std::exchange(open_tasks_[profile.thread], {}))
      tasks.Add(start, std::nullopt);
    if (tasks.empty()) return MarkProgramAsWaits(builder.profile(), thread, 0, origin);
    tasks.MarkWaits(builder.profile(), thread);
  }

  [[noreturn]] static void RefuseWithoutSamples(const Origin& origin) {
    throw Error(
        "{}: a trace without samples of JavaScript; view its events in Perfetto (ui.perfetto.dev), "
        "or record with DevTools' Performance panel, the trace category "
        "disabled-by-default-v8.cpu_profiler, or `tickscope run`",
        origin.name());
  }

  bool has_events_ = false;
  TraceThreadNames names_;
  TracedProfiles profiles_;
  std::map<TraceThreadId, TaskList> tasks_;
  std::map<TraceThreadId, std::vector<Micros>> open_tasks_;
};

}  // namespace

std::unique_ptr<JsonImporter> NewTraceImporter() { return std::make_unique<TraceImporter>(); }

}  // namespace tickscope::internal
