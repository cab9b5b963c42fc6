#include "import/heapprofile/heapprofile_import.h"

#include <fmt/core.h>

#include "base/lists.h"
#include "import/cpuprofile/node_stacks.h"
#include "import/heapprofile/collected_scripts.h"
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
  int64_t node = 0;  // Its id as it is read, and its index once it is placed.
  double bytes = 0;
};

// A sample's own size is rounded to whole objects, so each gets its share of its node's "selfSize".
// The tree lacks the nodes of the few samples that were taken while it was being written.
void PlaceAllocations(const CpuprofileData& data, std::vector<Allocation>& allocations) {
  HashMap<int64_t, uint32_t> nodes;
  for (uint32_t index = 0; index < data.nodes.size(); ++index) nodes[data.nodes[index].id] = index;
  std::erase_if(allocations,
                [&](const Allocation& row) { return row.bytes <= 0 || !nodes.contains(row.node); });
  std::vector<double> sums(data.nodes.size());
  for (Allocation& row : allocations) {
    row.node = nodes[row.node];
    sums[row.node] += row.bytes;
  }
  for (Allocation& row : allocations) row.bytes *= data.nodes[row.node].amount / sums[row.node];
  SortBy(allocations, &Allocation::ordinal);
}

// For the files of `--heap`, which have every allocation and say which of them are live. Returns
// the sampler's interval.
double AddAllocations(Json own, std::span<const Allocation> allocations, NodeStacks& stacks,
                      ThreadBuilder& thread, Measure& measure, const Origin& origin) {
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
  for (const auto& [ordinal, node, bytes] : allocations) {
    const bool is_live = live.contains(ordinal);
    if (bytes <= 0 || (wants_live && !is_live)) continue;
    if (!thread.AddWeighted(
            {.stack = stacks.StackAt(static_cast<uint32_t>(node)), .is_live = is_live}, 1, bytes))
      origin.RefuseExcess(fmt::format("the sample with ordinal {}", ordinal));
  }
  return std::max(1.0, own["interval"].Number().value_or(1));
}

Profile ImportHeapprofile(Json root, std::vector<Allocation> allocations, const Origin& origin) {
  const Json head = HeadOfHeapprofile(root);
  CallFrames frames;
  CpuprofileData data;
  data.AddNestedNodes(head, frames);
  PlaceCollectedScripts(frames, root["tickscope"]["loop"].Text(), origin);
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
    PlaceAllocations(data, allocations);
    interval = AddAllocations(root["tickscope"], allocations, stacks, thread,
                              builder.profile().measure, origin);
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

class HeapprofileImporter final : public JsonImporter {
 public:
  ElementReader ReaderOf(const JsonList& list) override {
    if (list.path != "samples" || !list.starts_with_object) return {};
    return [this](Json sample) {
      const std::optional<int64_t> node = sample["nodeId"].Integer();
      if (node) {
        allocations_.push_back(
            {sample["ordinal"].Integer().value_or(0), *node, sample["size"].Number().value_or(0)});
      }
      return node.has_value();
    };
  }

  bool Recognises(Json root) const override {
    return HeadOfHeapprofile(root)["selfSize"].Number().has_value();
  }

  Profile Read(Json root, const Origin& origin) override {
    return ImportHeapprofile(root, std::move(allocations_), origin);
  }

 private:
  std::vector<Allocation> allocations_;
};

}  // namespace

std::unique_ptr<JsonImporter> NewHeapprofileImporter() {
  return std::make_unique<HeapprofileImporter>();
}

}  // namespace tickscope::internal
