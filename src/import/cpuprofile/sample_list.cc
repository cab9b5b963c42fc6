#include "import/cpuprofile/sample_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/limits.h"
#include "base/lists.h"

namespace tickscope::internal {

SampleList::SampleList(CpuprofileData& data, const CpuprofileTree& tree, NodeStacks& stacks,
                       ProfileBuilder& builder, std::string_view steps_name, const Origin& origin)
    : data_(data), stacks_(stacks), builder_(builder), dealings_(data.nodes.size()) {
  nodes_.reserve(data.samples.size());
  for (const int64_t id : std::exchange(data.samples, {})) {
    const auto node = tree.Find(
        id, [&] { return fmt::format("samples[{}]", nodes_.size()); }, "node");
    nodes_.push_back(node.value_or(kLostNode));
    if (node) ++dealings_[*node].samples;
  }
  if (steps_name.empty()) return;
  const std::vector<double> steps = std::exchange(data.steps, {});
  if (steps.size() < size()) {
    origin.Refuse(steps_name,
                  fmt::format("it does not have an entry for each of the {} samples", size()));
  }
  times_.reserve(size());
  double time = 0;
  for (size_t i = 0; i < size(); ++i) {
    time += steps[i];
    if (!(std::abs(time) <= static_cast<double>(kMaxMicros))) {
      const std::string place = fmt::format("{}[{}]", steps_name, i);
      if (std::isnan(steps[i])) origin.Refuse(place, "it is no number");
      CheckTimeInProfile(time, place, origin);
    }
    times_.push_back(std::llround(time));
  }
}

NodeStacks::Call SampleList::CallOf(size_t sample) const {
  return nodes_[sample] == kLostNode ? NodeStacks::Call() : stacks_[nodes_[sample]];
}

StackId SampleList::TakeStackOf(size_t sample) {
  const uint32_t node = nodes_[sample];
  if (node == kLostNode) return builder_.UnknownStack();
  if (sample >= data_.lines.size() || data_.lines[sample] == 0)
    return stacks_.StackAt(node, DealLine(node));
  return stacks_.StackAt(node, data_.lines[sample],
                         sample < data_.columns.size() ? data_.columns[sample] : 0);
}

uint32_t SampleList::DealLine(uint32_t node) {
  const std::span<CpuprofileData::LineTicks> lines = data_.LineTicksOf(node);
  if (lines.empty()) return 0;
  Dealing& dealing = dealings_[node];
  if (dealing.stride == 0) {
    dealing.stride = static_cast<uint32_t>(dealing.samples * 0.618) + 1;
    while (std::gcd(dealing.stride, dealing.samples) != 1) ++dealing.stride;
    // From here on, each row holds the ticks up to and including its line.
    uint64_t listed = 0;
    for (auto& row : lines) row.ticks = std::min<uint64_t>(listed += row.ticks, UINT32_MAX);
  }
  dealing.at = (uint64_t{dealing.at} + dealing.stride) % dealing.samples;
  const double scale = std::max(1.0, static_cast<double>(lines.back().ticks) / dealing.samples);
  const auto tick = static_cast<uint64_t>(dealing.at * scale);
  const auto found = std::partition_point(lines.begin(), lines.end(),
                                          [&](const auto& row) { return row.ticks <= tick; });
  return found == lines.end() ? 0 : found->line;
}

// The times may be out of order, because V8 merges two queues of samples.
void SampleList::AddTicks(Micros start, ThreadBuilder& thread) {
  thread.thread().has_times = has_times();
  thread.thread().samples.reserve(size());
  thread.SeeTime(start);
  for (size_t i = 0; i < size(); ++i) {
    const VmState state = CallOf(i).state;
    thread.AddTick({.time = start + TimeOf(i),
                    .stack = TakeStackOf(i),
                    .state = state,
                    .logged_state = static_cast<uint8_t>(state)});
  }
}

void CheckTimeInProfile(double time, std::string_view place, const Origin& origin) {
  if (std::abs(time) <= static_cast<double>(kMaxMicros)) return;
  origin.Refuse(place, fmt::format("the time is more than {} seconds from the start, the limit",
                                   kMaxMicros / 1'000'000));
}

bool IsInProgramNode(const Profile& profile, const Sample& tick) {
  return tick.state == VmState::kOther &&
         profile.FunctionOf(tick.stack).kind == FunctionKind::kMarker;
}

void MarkProgramAsWaits(const Profile& profile, Thread& thread, double interval,
                        const Origin& origin) {
  // The loop's own work between two callbacks, and a failed walk of the stack, are shorter.
  constexpr double kShortestWaitMicros = 5000;
  constexpr size_t kFewestTicks = 3;
  // Starting and ending a process take some time in "(program)" too.
  constexpr size_t kLeastPercent = 10;
  std::vector<Sample>& ticks = thread.samples;
  if (AnyOf(ticks, [](const Sample& tick) { return tick.state == VmState::kIdle; })) return;
  std::vector<std::span<Sample>> waits;
  size_t waiting = 0;
  for (size_t first = 0, end = 0; first < ticks.size(); first = ++end) {
    while (end < ticks.size() && IsInProgramNode(profile, ticks[end])) ++end;
    const size_t count = end - first;
    if (count < kFewestTicks) continue;
    const double length = thread.has_times
                              ? static_cast<double>(ticks[end - 1].time - ticks[first].time)
                              : static_cast<double>(count) * interval;
    if (length < kShortestWaitMicros) continue;
    waits.push_back(std::span(ticks).subspan(first, count));
    waiting += count;
  }
  if (waits.empty() || 100 * waiting < kLeastPercent * ticks.size()) return;
  for (const std::span<Sample> wait : waits) {
    for (Sample& tick : wait) tick.state = VmState::kIdle;
  }
  origin.Note("program-as-idle",
              "the profile marks no waits, so long runs of (program) were counted as idle; they "
              "may hold native work, such as a browser's layout");
}

}  // namespace tickscope::internal
