#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/hash_map.h"
#include "base/text/json_reader.h"
#include "import/origin.h"

namespace tickscope::internal {

// The nodes of a .cpuprofile, whether they name their children, name their parent, or are nested
// below "head" as before 2016. Throws Error unless they form trees of a permitted depth.
class CpuprofileTree {
 public:
  static constexpr uint32_t kNoParent = UINT32_MAX;

  struct Node {
    Json json;
    int64_t id = 0;
    uint32_t parent = kNoParent;
  };

  CpuprofileTree(Json profile, const Origin& origin);

  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<uint32_t>& parents_first() const { return parents_first_; }

  // The position in nodes(), or nothing.
  std::optional<uint32_t> Find(Json id) const;

  std::string PlaceOf(uint32_t index) const;

  // For an `id` that Find() does not know. `role` is what the entry at `place` uses it for.
  [[noreturn]] void RefuseUnknownId(std::string_view place, std::string_view role, Json id) const;

 private:
  void Add(Json json, uint32_t parent);
  void Link(uint32_t from, Json other, bool other_is_parent);
  void Order();

  const Origin& origin_;
  std::vector<Node> nodes_;
  HashMap<int64_t, uint32_t> by_id_;
  std::vector<uint32_t> parents_first_;
};

}  // namespace tickscope::internal
