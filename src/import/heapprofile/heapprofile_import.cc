#include "import/heapprofile/heapprofile_import.h"

#include <fmt/core.h>

#include "base/lists.h"
#include "import/cpuprofile/node_stacks.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

// The inspector's reply to HeapProfiler.stopSampling has the profile inside it.
Json HeadOfHeapprofile(Json root) {
  return root["profile"].is_object() ? root["profile"]["head"] : root["head"];
}

// V8 has already scaled each "selfSize" up from its samples, so the list of those is not needed.
void AddNodeSizes(const CpuprofileData& data, const CpuprofileTree& tree, NodeStacks& stacks,
                  ThreadBuilder& thread, const Origin& origin) {
  for (uint32_t index = 0; index < data.nodes.size(); ++index) {
    const double bytes = data.nodes[index].amount;
    if (bytes > 0 && !thread.AddWeighted({.stack = stacks.StackAt(index)}, bytes, bytes))
      origin.RefuseExcess(tree.PlaceOf(index));
  }
}

struct Allocation {
  int64_t ordinal = 0;
  uint32_t node = 0;
  double bytes = 0;
};

// A sample's own size is rounded to whole objects, so each gets its share of its node's "selfSize".
// The tree lacks the nodes of the few samples that were taken while it was being written.
std::vector<Allocation> ReadAllocations(Json samples, const CpuprofileData& data) {
  HashMap<int64_t, uint32_t> nodes;
  for (uint32_t index = 0; index < data.nodes.size(); ++index) nodes[data.nodes[index].id] = index;
  std::vector<Allocation> allocations;
  std::vector<double> sums(data.nodes.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto node = nodes.find(samples[i]["nodeId"].Integer().value_or(0));
    const double bytes = samples[i]["size"].Number().value_or(0);
    if (node == nodes.end() || bytes <= 0) continue;
    allocations.push_back({samples[i]["ordinal"].Integer().value_or(0), node->second, bytes});
    sums[node->second] += bytes;
  }
  for (Allocation& row : allocations) row.bytes *= data.nodes[row.node].amount / sums[row.node];
  SortBy(allocations, &Allocation::ordinal);
  return allocations;
}

// For the files of `--heap`, which have every allocation and say which of them are live. Returns
// the sampler's interval.
double AddAllocations(Json root, const CpuprofileData& data, NodeStacks& stacks,
                      ThreadBuilder& thread, Measure& measure, const Origin& origin) {
  const Json own = root["tickscope"];
  if (own["version"].Integer() != 1)
    origin.Refuse("tickscope.version", "it is of a newer format", "upgrade tickscope");
  const bool wants_live = origin.options().measure == MeasureChoice::kLive;
  thread.thread().knows_live_samples = own["live"].is_array();
  if (wants_live && !own["live"].is_array()) {
    origin.Refuse("tickscope.live",
                  "the process could not read /proc/self/mem to find live objects",
                  "use --measure allocated, or record a process that keeps its user");
  }
  measure.name =
      kMeasureChoiceNames[Index(wants_live ? MeasureChoice::kLive : MeasureChoice::kAllocated)];
  if (own["cut_short"].Boolean().value_or(false)) {
    origin.Note("heap-cut-short",
                "heap sampling ended early, to limit the memory that it takes; --delay and "
                "--duration choose another part of the run");
  }
  HashMap<int64_t, bool> live;
  for (size_t i = 0; i < own["live"].size(); ++i) live[own["live"][i].Integer().value_or(0)] = true;
  for (const auto& [ordinal, node, bytes] : ReadAllocations(root["samples"], data)) {
    const bool is_live = live.contains(ordinal);
    if (bytes <= 0 || (wants_live && !is_live)) continue;
    if (!thread.AddWeighted({.stack = stacks.StackAt(node), .is_live = is_live}, 1, bytes))
      origin.RefuseExcess(fmt::format("the sample with ordinal {}", ordinal));
  }
  return std::max(1.0, own["interval"].Number().value_or(1));
}

}  // namespace

bool IsHeapprofile(Json root) { return HeadOfHeapprofile(root)["selfSize"].Number().has_value(); }

Profile ImportHeapprofile(Json root, const Origin& origin) {
  const Json head = HeadOfHeapprofile(root);
  CallFrames frames;
  CpuprofileData data;
  data.AddNestedNodes(head, frames);
  const CpuprofileTree tree(data, CpuprofileTree::Ids::kUnused, origin);
  ProfileBuilder builder;
  builder.profile().measure = {"space", Unit::kBytes};
  NodeStacks stacks(data, tree, frames,
                    head["callFrame"].is_object() ? NodeWriter::kV8 : NodeWriter::kOldV8, builder,
                    origin);
  for (uint32_t index = 0; index < data.nodes.size(); ++index) {
    if (data.nodes[index].amount < 0)
      origin.Refuse(tree.PlaceOf(index), "its selfSize is negative");
  }
  ThreadBuilder thread(builder, origin.name());
  double interval = 1;
  if (root["tickscope"].is_object()) {
    interval = AddAllocations(root, data, stacks, thread, builder.profile().measure, origin);
  } else {
    AddNodeSizes(data, tree, stacks, thread, origin);
    if (origin.options().measure == MeasureChoice::kLive) {
      origin.Note("heap-kind-unknown",
                  "the file does not say whether it includes collected objects; by default, V8 "
                  "lists only live ones");
    }
  }
  std::move(thread).Finish({.asked_interval = interval});
  return std::move(builder).Finish();
}

}  // namespace tickscope::internal
