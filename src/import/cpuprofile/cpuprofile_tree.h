#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "import/cpuprofile/cpuprofile_data.h"
#include "import/origin.h"

namespace tickscope::internal {

// Gives each node its parent, and finds nodes by their ids. Throws Error unless the nodes form
// trees of a permitted depth.
class CpuprofileTree {
 public:
  // The parent of a node whose real one the file lacks.
  static constexpr uint32_t kLostParent = CpuprofileData::kNoParent - 1;

  enum class Ids : uint8_t {
    kComplete,  // Every id that is named belongs to a node.
    kPartial,   // A trace loses its first nodes if its buffer overflows, or its file is rotated.
    kUnused,    // Nothing names a node, so it needs no id.
  };

  CpuprofileTree(CpuprofileData& data, Ids ids, const Origin& origin);

  const std::vector<uint32_t>& parents_first() const { return parents_first_; }

  // The index of the node with this id. `place` and `role` say what names it, and for what, and are
  // used if there is none: that is an Error, or with partial ids a note and an empty result.
  template <typename Place>
  std::optional<uint32_t> Find(int64_t id, const Place& place, std::string_view role) const {
    const std::optional<uint32_t> found = Search(id);
    if (!found) ReportUnknownId(id, place(), role);
    return found;
  }

  std::string PlaceOf(uint32_t index) const;

 private:
  std::optional<uint32_t> Search(int64_t id) const;
  void ReportUnknownId(int64_t id, std::string_view place, std::string_view role) const;
  void IndexIds();
  void Follow(const CpuprofileData::Link& link);
  void Order();

  std::vector<CpuprofileData::Node>& nodes_;
  Ids ids_;
  const Origin& origin_;
  std::vector<uint32_t> by_id_;  // The indexes of the nodes, in order of their ids.
  std::vector<uint32_t> parents_first_;
};

}  // namespace tickscope::internal
