#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "import/cpuprofile/node_stacks.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {

// The samples of a profile, in the order of its file, each with its node, time and line.
class SampleList {
 public:
  // Takes the samples and steps out of `data`. `steps_name` is their key, for messages, and is
  // empty if the file has none. Throws Error if a sample has no node or no usable time.
  SampleList(CpuprofileData& data, const CpuprofileTree& tree, NodeStacks& stacks,
             ProfileBuilder& builder, std::string_view steps_name, const Origin& origin);

  size_t size() const { return nodes_.size(); }
  bool has_times() const { return !times_.empty(); }

  // Microseconds from the profile's start, or 0 if the file gives no times.
  Micros TimeOf(size_t sample) const { return has_times() ? times_[sample] : 0; }
  NodeStacks::Call CallOf(size_t sample) const;

  // Call it once for each sample, in order.
  StackId TakeStackOf(size_t sample);

  // Adds every sample as a tick, for a profile that started at `start`.
  void AddTicks(Micros start, ThreadBuilder& thread);

 private:
  // A node's positionTicks say how many of its samples were on each line, but not which samples.
  // The lines are dealt out evenly over time, so that any part of the profile gets its share of
  // each. The dealing steps through the ticks by a stride near the golden ratio, which visits each
  // once.
  struct Dealing {
    uint32_t samples = 0;
    uint32_t stride = 0;  // 0 until the first line is dealt.
    uint32_t at = 0;
  };

  static constexpr uint32_t kLostNode = UINT32_MAX;

  uint32_t DealLine(uint32_t node);

  CpuprofileData& data_;
  NodeStacks& stacks_;
  ProfileBuilder& builder_;
  std::vector<uint32_t> nodes_;
  std::vector<Micros> times_;
  std::vector<Dealing> dealings_;  // By node.
};

// Throws Error if `time`, in microseconds from the start, is past the limit.
void CheckTimeInProfile(double time, std::string_view place, const Origin& origin);

// Whether the tick is in V8's "(program)": no script was running, and no collection.
bool IsInProgramNode(const Profile& profile, const Sample& tick);

// Old Nodes and Denos, and a browser without DevTools, never tell V8 that the thread waits, so
// waits are sampled as "(program)". If the ticks have no idle one, and long runs of "(program)" are
// a large part of them, this makes those runs idle and says so in a note. `interval` is for ticks
// without times.
void MarkProgramAsWaits(const Profile& profile, Thread& thread, double interval,
                        const Origin& origin);

}  // namespace tickscope::internal
