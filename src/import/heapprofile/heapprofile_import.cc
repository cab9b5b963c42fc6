#include "import/heapprofile/heapprofile_import.h"

#include "import/cpuprofile/node_stacks.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

// The inspector's reply to HeapProfiler.stopSampling has the profile inside it.
Json HeadOfHeapprofile(Json root) {
  return root["profile"].is_object() ? root["profile"]["head"] : root["head"];
}

}  // namespace

bool IsHeapprofile(Json root) { return HeadOfHeapprofile(root)["selfSize"].Number().has_value(); }

// V8 has already scaled each "selfSize" up from its samples, so the list of those is not needed.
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
  ThreadBuilder thread(builder, origin.name());
  for (uint32_t index = 0; index < data.nodes.size(); ++index) {
    const double bytes = data.nodes[index].amount;
    if (bytes < 0) origin.Refuse(tree.PlaceOf(index), "its selfSize is negative");
    if (bytes > 0 && !thread.AddWeighted({.stack = stacks.StackAt(index)}, bytes, bytes))
      origin.RefuseExcess(tree.PlaceOf(index));
  }
  std::move(thread).Finish({.asked_interval = 1});
  return std::move(builder).Finish();
}

}  // namespace tickscope::internal
