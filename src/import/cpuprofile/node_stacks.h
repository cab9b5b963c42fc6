#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "import/cpuprofile/cpuprofile_tree.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// Who wrote a file's nodes. That decides what their call frames mean.
enum class NodeWriter : uint8_t {
  kV8,
  kOldV8,  // Before 2016, lines and columns counted from 1.
  kBun,
  // Versions of Bun that write no positionTicks give a node the position that was running, counted
  // from 1, instead of the position at which its function starts.
  kBunWithRunningPositions,
  kTickscope,
};

// Adds the stack that each node stands for to a profile. Throws Error if a node has no name.
class NodeStacks {
 public:
  static constexpr uint32_t kNoThread = UINT32_MAX;

  struct Call {
    StackId stack = StackTree::kRoot;  // Empty for (root) and for a thread.
    uint32_t thread = kNoThread;       // An index into thread_names().
    VmState state = VmState::kJs;
  };

  NodeStacks(const CpuprofileData& data, const CpuprofileTree& tree, const CallFrames& frames,
             NodeWriter writer, ProfileBuilder& builder, const Origin& origin);

  const Call& operator[](uint32_t node) const { return calls_[node]; }

  // The node's stack, running at this position unless `line` is 0.
  StackId StackAt(uint32_t node, uint32_t line = 0, uint32_t column = 0);

  // Only tickscope's own files have nodes that stand for threads.
  const std::vector<std::string_view>& thread_names() const { return thread_names_; }

 private:
  void FindWasmModules(const CpuprofileData& data);
  void AddCall(uint32_t index, const CpuprofileData::Node& node);
  FrameId FrameOf(CallFrameId id);

  const CallFrames& frames_;
  NodeWriter writer_;
  ProfileBuilder& builder_;
  HashMap<StringId, bool> is_wasm_module_;  // By URL.
  InternMap<std::tuple<CallFrameId>, FrameId> known_frames_;
  std::vector<Call> calls_;
  std::vector<std::string_view> thread_names_;
};

}  // namespace tickscope::internal
