#include "import/cpuprofile/cpuprofile_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/limits.h"
#include "base/lists.h"

namespace tickscope::internal {

CpuprofileTree::CpuprofileTree(CpuprofileData& data, Ids ids, const Origin& origin)
    : nodes_(data.nodes), ids_(ids), origin_(origin) {
  if (ids != Ids::kUnused) IndexIds();
  for (const CpuprofileData::Link& link : std::exchange(data.links, {})) Follow(link);
  Order();
}

std::string CpuprofileTree::PlaceOf(uint32_t index) const {
  const int64_t id = nodes_[index].id;
  return id == CpuprofileData::kNoId ? fmt::format("nodes[{}]", index) : fmt::format("node {}", id);
}

std::optional<uint32_t> CpuprofileTree::Search(int64_t id) const {
  // Ids usually count up from 1, and then no search is needed.
  if (id >= 1 && id <= std::ssize(by_id_) && nodes_[by_id_[id - 1]].id == id) return by_id_[id - 1];
  const auto found = std::partition_point(by_id_.begin(), by_id_.end(),
                                          [&](uint32_t index) { return nodes_[index].id < id; });
  return found != by_id_.end() && nodes_[*found].id == id ? std::optional(*found) : std::nullopt;
}

void CpuprofileTree::ReportUnknownId(int64_t id, std::string_view place,
                                     std::string_view role) const {
  const std::string problem = fmt::format("its {} {} is not among the nodes", role,
                                          id == CpuprofileData::kNoId ? "id" : std::to_string(id));
  if (ids_ != Ids::kPartial) origin_.Refuse(place, problem);
  origin_.NoteDamage(place, problem,
                     "the start of the recording is missing, and so are those frames");
}

void CpuprofileTree::IndexIds() {
  by_id_.resize(nodes_.size());
  std::iota(by_id_.begin(), by_id_.end(), 0);
  SortBy(by_id_, [&](uint32_t index) { return nodes_[index].id; });
  for (size_t i = 0; i < by_id_.size(); ++i) {
    const int64_t id = nodes_[by_id_[i]].id;
    if (id == CpuprofileData::kNoId) origin_.Refuse(PlaceOf(by_id_[i]), "it has no id");
    if (i > 0 && id == nodes_[by_id_[i - 1]].id)
      origin_.Refuse(PlaceOf(by_id_[i]), "its id is used twice");
  }
}

void CpuprofileTree::Follow(const CpuprofileData::Link& link) {
  const auto other = Find(
      link.other, [&] { return PlaceOf(link.node); }, link.other_is_parent ? "parent" : "child");
  if (!other && !link.other_is_parent) return;
  const uint32_t child = link.other_is_parent ? link.node : *other;
  const uint32_t parent = link.other_is_parent ? other.value_or(kLostParent) : link.node;
  if (nodes_[child].parent != CpuprofileData::kNoParent && nodes_[child].parent != parent)
    origin_.Refuse(PlaceOf(child), "it has two parents, so the nodes form a cycle or no tree");
  nodes_[child].parent = parent;
}

void CpuprofileTree::Order() {
  constexpr uint32_t kUnseen = 0;
  constexpr uint32_t kOnPath = UINT32_MAX;
  std::vector<uint32_t> depths(nodes_.size(), kUnseen);  // The root's is 1.
  std::vector<uint32_t> path;
  parents_first_.reserve(nodes_.size());
  for (uint32_t start = 0; start < nodes_.size(); ++start) {
    uint32_t at = start;
    for (; at < kLostParent && depths[at] == kUnseen; at = nodes_[at].parent) {
      depths[at] = kOnPath;
      path.push_back(at);
    }
    uint32_t depth = at >= kLostParent ? 0 : depths[at];
    if (depth == kOnPath) origin_.Refuse(PlaceOf(at), "it is its own ancestor: a cycle");
    for (; !path.empty(); path.pop_back()) {
      if (depth > kMaxStackDepth) origin_.RefuseDeepStack(PlaceOf(path.back()));
      depths[path.back()] = ++depth;
      parents_first_.push_back(path.back());
    }
  }
}

}  // namespace tickscope::internal
