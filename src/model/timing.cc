#include "model/timing.h"

#include <algorithm>
#include <vector>

namespace tickscope::internal {
namespace {

bool NamesWaitForEvents(std::string_view symbol) {
  symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of('_')));
  return symbol.starts_with("epoll_wait") || symbol.starts_with("epoll_pwait") ||
         symbol.starts_with("kevent") || symbol.ends_with("RemoveIoCompletionEx");
}

}  // namespace

std::optional<Micros> MedianGap(const Thread& thread) {
  std::vector<Micros> gaps;
  gaps.reserve(thread.samples.size());
  for (size_t i = 1; i < thread.samples.size(); ++i) {
    const Micros gap = thread.samples[i].time - thread.samples[i - 1].time;
    if (gap > 0) gaps.push_back(gap);
  }
  if (gaps.empty()) return std::nullopt;
  const auto middle = gaps.begin() + (gaps.size() - 1) / 2;
  std::nth_element(gaps.begin(), middle, gaps.end());
  return *middle;
}

void WeighSamples(Thread& thread, bool engine_marks_waits) {
  const Micros long_gap = 2 * thread.interval;  // Anything shorter is the sampler's jitter.
  const Gap::Kind silence = engine_marks_waits ? Gap::Kind::kUnsampled : Gap::Kind::kIdle;
  Micros previous = thread.start;
  for (Sample& sample : thread.samples) {
    const bool idle = sample.state == VmState::kIdle;
    sample.duration = idle ? 0 : thread.interval * sample.ticks;
    if (sample.time <= previous) continue;
    if (idle) {
      thread.gaps.push_back({previous, sample.time, Gap::Kind::kIdle});
    } else if (sample.time - previous > long_gap) {
      thread.gaps.push_back({previous, sample.time - thread.interval, silence});
    }
    previous = sample.time;
  }
  if (thread.end - previous > long_gap) thread.gaps.push_back({previous, thread.end, silence});
}

void MarkSampledWaits(const Profile& profile, Thread& thread, bool engine_marks_waits) {
  const auto is_idle = [](const Sample& sample) { return sample.state == VmState::kIdle; };
  if (std::any_of(thread.samples.begin(), thread.samples.end(), is_idle)) return;
  bool has_marked = false;
  for (Sample& sample : thread.samples) {
    if (sample.state != VmState::kExternal || sample.stack == StackTree::kRoot ||
        profile.stacks.parent(sample.stack) != StackTree::kRoot) {
      continue;
    }
    const Function& leaf = profile.FunctionOf(profile.stacks.label(sample.stack));
    if (leaf.kind != FunctionKind::kNative || !NamesWaitForEvents(profile.strings[leaf.name]))
      continue;
    sample.state = VmState::kIdle;
    has_marked = true;
  }
  if (!has_marked) return;
  thread.gaps.clear();
  WeighSamples(thread, engine_marks_waits);
}

}  // namespace tickscope::internal
