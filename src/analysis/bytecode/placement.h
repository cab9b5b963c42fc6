#pragma once

#include <deque>
#include <optional>
#include <string_view>

#include "analysis/bytecode/listings.h"
#include "base/hash_map.h"
#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

// What a stack says about the bytecode that was running. Any part may be missing.
struct Placement {
  const Listing* listing = nullptr;  // That of the innermost script frame; null or not empty.
  Tier tier = Tier::kNone;
  std::optional<uint32_t> offset;
  std::string_view opcode;
  bool in_call = false;           // The bytecode had called native code, which was running.
  bool is_outside_block = false;  // The interpreter published a position that no block covers.
  // If set, it replaces the frame's own line, which may be out of date. 0 means unknown.
  std::optional<uint32_t> line;
};

// Finds the instruction that a sample was running, by the rules of the engine that took it. The
// results point into this object, the profile and `by_hash`.
class BytecodePlacer {
 public:
  BytecodePlacer(SourceReader& sources, const ListingsByHash& by_hash);

  Placement Place(const ViewSample& sample);

 private:
  const Listing* ListingOf(CodeId id);
  Listing WithUsersLines(CodeId id, Listing listing) const;
  void PlaceInV8(const Frame& frame, const Code& leaf, Placement& placement) const;

  SourceReader& sources_;
  const Profile& profile_;
  const ListingsByHash& by_hash_;
  std::deque<Listing> decoded_;
  HashMap<CodeId, const Listing*> listings_;
};

}  // namespace tickscope::internal
