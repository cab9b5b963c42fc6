#include "import/cpuprofile/cpuprofile_tree.h"

#include <fmt/core.h>

#include "base/limits.h"

namespace tickscope::internal {

CpuprofileTree::CpuprofileTree(Json profile, const Origin& origin) : origin_(origin) {
  const Json list = profile["nodes"];
  const bool is_nested = !list.is_array();
  if (is_nested) Add(profile["head"], kNoParent);
  for (size_t i = 0; i < list.size(); ++i) Add(list[i], kNoParent);
  for (uint32_t index = 0; index < nodes_.size(); ++index) {
    const Json node = nodes_[index].json;
    const Json children = node["children"];
    for (size_t i = 0; i < children.size(); ++i)
      is_nested ? Add(children[i], index) : Link(index, children[i], false);
    if (!is_nested && node["parent"].Integer()) Link(index, node["parent"], true);
  }
  Order();
}

std::optional<uint32_t> CpuprofileTree::Find(Json id) const {
  const auto number = id.Integer();
  const auto found = number ? by_id_.find(*number) : by_id_.end();
  return found == by_id_.end() ? std::nullopt : std::optional(found->second);
}

std::string CpuprofileTree::PlaceOf(uint32_t index) const {
  return fmt::format("node {}", nodes_[index].id);
}

void CpuprofileTree::RefuseUnknownId(std::string_view place, std::string_view role, Json id) const {
  origin_.Refuse(place, fmt::format("its {} {} is not among the nodes", role,
                                    id.Integer() ? std::to_string(*id.Integer()) : "id"));
}

void CpuprofileTree::Add(Json json, uint32_t parent) {
  const auto index = static_cast<uint32_t>(nodes_.size());
  const auto id = json["id"].Integer();
  if (!id) origin_.Refuse(fmt::format("nodes[{}]", index), "it has no id");
  nodes_.push_back({json, *id, parent});
  if (!by_id_.try_emplace(*id, index).second)
    origin_.Refuse(PlaceOf(index), "its id is used twice");
}

void CpuprofileTree::Link(uint32_t from, Json other, bool other_is_parent) {
  const auto found = Find(other);
  if (!found) RefuseUnknownId(PlaceOf(from), other_is_parent ? "parent" : "child", other);
  const uint32_t child = other_is_parent ? from : *found;
  const uint32_t parent = other_is_parent ? *found : from;
  if (nodes_[child].parent != kNoParent && nodes_[child].parent != parent)
    origin_.Refuse(PlaceOf(child), "it has two parents, so the nodes form a cycle or no tree");
  nodes_[child].parent = parent;
}

void CpuprofileTree::Order() {
  constexpr uint32_t kUnseen = 0;
  constexpr uint32_t kOnPath = UINT32_MAX;
  std::vector<uint32_t> depths(nodes_.size(), kUnseen);  // The root's is 1.
  std::vector<uint32_t> path;
  for (uint32_t start = 0; start < nodes_.size(); ++start) {
    uint32_t at = start;
    for (; at != kNoParent && depths[at] == kUnseen; at = nodes_[at].parent) {
      depths[at] = kOnPath;
      path.push_back(at);
    }
    uint32_t depth = at == kNoParent ? 0 : depths[at];
    if (depth == kOnPath) origin_.Refuse(PlaceOf(at), "it is its own ancestor: a cycle");
    for (; !path.empty(); path.pop_back()) {
      if (depth > kMaxStackDepth) origin_.RefuseDeepStack(PlaceOf(path.back()));
      depths[path.back()] = ++depth;
      parents_first_.push_back(path.back());
    }
  }
}

}  // namespace tickscope::internal
