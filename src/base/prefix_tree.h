#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/hash.h"
#include "base/prefetch.h"
#include "base/table.h"

namespace tickscope::internal {

// Paths of labels, shared by prefix. A parent's id is lower than its children's, so one forward
// pass can rewrite every path and one backward pass can total them.
//
// Most nodes are added right after their parent, as the tail of a new path. Those are found by
// position. The others are branches, at most one for each path. The first few from each run of
// nodes are listed by that run, where recent ones are still in the processor's cache. Of the rest,
// the first with each label is listed by that label, and all others go in a hash index. Labels must
// therefore be small numbers, as ids are.
template <typename NodeId, typename Label>
class PrefixTree {
 public:
  // The empty path. It has no parent and no label.
  static constexpr NodeId kRoot{0};

  PrefixTree() { nodes_.push_back({kNo<NodeId>, kNo<Label>}); }

  // Returns the path `parent` extended by `label`, adding it if new. Amortised O(1).
  NodeId Intern(NodeId parent, Label label) {
    const Node wanted{parent, label};
    const uint32_t next = Index(parent) + 1;
    if (next >= nodes_.size()) return Append(wanted);
    return nodes_[next] == wanted ? NodeId{next} : InternBranch(wanted);
  }

  // Spares a tree of about this size the copying as it grows.
  void Reserve(size_t size) {
    nodes_.reserve(size);
    near_.reserve(size / kNodesInRun + 1);
  }

  NodeId parent(NodeId id) const { return nodes_[Index(id)].parent; }
  Label label(NodeId id) const { return nodes_[Index(id)].label; }
  void Prefetch(NodeId id) const { PrefetchMemory(&nodes_[Index(id)]); }
  size_t size() const { return nodes_.size(); }
  IdRange<NodeId> ids() const { return IdRange<NodeId>(nodes_.size()); }

  // A value for every node, parents first: `of_root` for the root, and for each other node
  // `step(its parent's value, node)`.
  template <typename Value, typename Step>
  Table<NodeId, Value> Inherit(const Step& step, const Value& of_root = Value()) const {
    Table<NodeId, Value> values(size(), of_root);
    for (uint32_t index = 1; index < size(); ++index)
      values[NodeId{index}] = step(values[nodes_[index].parent], NodeId{index});
    return values;
  }

  // The longest prefix of the path whose last label passes `test`, or the root.
  template <typename Test>
  NodeId PrefixEndingIn(NodeId id, const Test& test) const {
    while (id != kRoot && !test(label(id))) id = parent(id);
    return id;
  }

  // The labels on the path, outermost first.
  std::vector<Label> Labels(NodeId id) const {
    std::vector<Label> labels;
    for (; id != kRoot; id = parent(id)) labels.push_back(label(id));
    std::reverse(labels.begin(), labels.end());
    return labels;
  }

 private:
  struct Node {
    NodeId parent;
    Label label;
    bool operator==(const Node&) const = default;
  };
  struct Branch {
    Node node;
    NodeId id = kRoot;  // kRoot marks a free slot.
  };

  struct FirstBranch {
    NodeId parent = kRoot;
    NodeId id = kRoot;
  };

  // One cache line.
  struct NearBranches {
    uint32_t count = 0;
    std::array<Branch, 5> list;
  };
  static constexpr uint32_t kNodesInRun = 16;

  NodeId Append(Node node) {
    nodes_.push_back(node);
    return static_cast<NodeId>(nodes_.size() - 1);
  }

  size_t HomeOf(Node node) const {
    return MixBits(uint64_t{Index(node.parent)} << 32 | Index(node.label)) & (branches_.size() - 1);
  }

  Branch& SlotFor(Node node) {
    const size_t mask = branches_.size() - 1;
    size_t slot = HomeOf(node);
    while (branches_[slot].id != kRoot && branches_[slot].node != node) slot = (slot + 1) & mask;
    return branches_[slot];
  }

  NodeId InternBranch(Node wanted) {
    const uint32_t run = Index(wanted.parent) / kNodesInRun;
    if (run >= near_.size()) near_.resize(run + 1);
    // The three places are asked for at once, since each may have to come from memory.
    if (Index(wanted.label) < first_of_label_.size())
      PrefetchMemory(&first_of_label_[Index(wanted.label)]);
    if (!branches_.empty()) PrefetchMemory(&branches_[HomeOf(wanted)]);
    NearBranches& near = near_[run];
    for (uint32_t i = 0; i < near.count; ++i) {
      if (near.list[i].node == wanted) return near.list[i].id;
    }
    if (near.count == near.list.size()) return InternFarBranch(wanted);
    near.list[near.count] = {wanted, Append(wanted)};
    return near.list[near.count++].id;
  }

  NodeId InternFarBranch(Node wanted) {
    const uint32_t label = Index(wanted.label) + 1;  // The label that stands for none becomes 0.
    if (label >= first_of_label_.size()) first_of_label_.resize(size_t{label} + 1);
    FirstBranch& first = first_of_label_[label];
    if (first.id == kRoot) first = {wanted.parent, Append(wanted)};
    if (first.parent == wanted.parent) return first.id;

    if (branch_count_ * 2 >= branches_.size()) Grow();
    Branch& slot = SlotFor(wanted);
    if (slot.id == kRoot) {
      slot = {wanted, Append(wanted)};
      ++branch_count_;
    }
    return slot.id;
  }

  void Grow() {
    std::vector<Branch> old(std::max<size_t>(256, branches_.size() * 2));
    old.swap(branches_);
    for (const Branch& branch : old) {
      if (branch.id != kRoot) SlotFor(branch.node) = branch;
    }
  }

  std::vector<Node> nodes_;
  std::vector<NearBranches> near_;
  std::vector<FirstBranch> first_of_label_;
  std::vector<Branch> branches_;
  size_t branch_count_ = 0;
};

}  // namespace tickscope::internal
