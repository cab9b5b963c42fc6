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
  const Listing* listing = nullptr;  // Of the innermost script frame. Never an empty one.
  Tier tier = Tier::kNone;
  std::optional<uint32_t> offset;
  std::string_view opcode;
  bool in_call = false;
  bool is_outside_block = false;  // The interpreter published a position that no block covers.
  // Set, perhaps to 0, when the frame's own line is not to be trusted.
  std::optional<uint32_t> line;
};

// Knows what each engine's offsets mean. Results point into this object and the profile.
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
