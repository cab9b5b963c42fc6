#include "import/trace/task_list.h"

#include <algorithm>

#include "import/cpuprofile/sample_list.h"

namespace tickscope::internal {

void TaskList::Add(Micros start, std::optional<Micros> duration) {
  tasks_.push_back(
      {static_cast<int32_t>(start >> 32), static_cast<uint32_t>(start),
       static_cast<uint32_t>(std::clamp<Micros>(duration.value_or(kEndless), 0, kEndless))});
}

// A browser may list one task under two names, and a task may run a nested loop.
void TaskList::KeepOutermost() {
  std::sort(tasks_.begin(), tasks_.end(), [](const Task& a, const Task& b) {
    return a.start() != b.start() ? a.start() < b.start() : a.duration > b.duration;
  });
  size_t kept = 0;
  for (const Task& task : tasks_) {
    if (kept == 0 || task.start() >= tasks_[kept - 1].end()) tasks_[kept++] = task;
  }
  tasks_.resize(kept);
}

const TaskList::Task* TaskList::TaskAt(Micros time) const {
  const auto found = std::partition_point(tasks_.begin(), tasks_.end(),
                                          [&](const Task& task) { return task.end() <= time; });
  return found != tasks_.end() && found->start() <= time ? &*found : nullptr;
}

void TaskList::MarkWaits(const Profile& profile, Thread& thread) {
  KeepOutermost();
  for (Sample& tick : thread.samples) {
    if (IsInProgramNode(profile, tick) && TaskAt(tick.time) == nullptr) tick.state = VmState::kIdle;
  }
}

void TaskList::AddTimers(Micros zero, ProfileBuilder& builder, Thread& thread) const {
  const StringId name = builder.Intern(kTaskTimerName);
  const std::vector<Sample>& ticks = thread.samples;
  for (size_t first = 0, end = 1; first < ticks.size(); first = end++) {
    const Task* task = TaskAt(zero + ticks[first].time);
    if (task == nullptr) continue;
    while (end < ticks.size() && zero + ticks[end].time < task->end()) ++end;
    thread.events.push_back({.kind = Event::Kind::kTimerStart,
                             .name = name,
                             .time = std::max(task->start() - zero, thread.start),
                             .samples_before = first});
    thread.events.push_back({.kind = Event::Kind::kTimerEnd,
                             .name = name,
                             .time = std::min(task->end() - zero, thread.end + 1),
                             .samples_before = end});
  }
}

}  // namespace tickscope::internal
