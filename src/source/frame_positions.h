#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/profile.h"
#include "source/position_table.h"

namespace tickscope::internal {

// The position tables of a profile's code, and where its frames lie in them. A table is parsed when
// it is first needed. All of its frames are looked up then, while it is in the processor's cache.
class FramePositions {
 public:
  explicit FramePositions(const Profile& profile) : profile_(profile) {}

  const PositionTable& TableOf(CodeId id);

  // The position of the instruction that the frame is executing; nothing before the first entry.
  const std::optional<PositionTable::Position>& Of(FrameId frame) {
    TableOf(profile_.frames[frame].code);
    return positions_[frame];
  }

 private:
  void LinkFrames();

  const Profile& profile_;
  // All of these are empty until a table is needed.
  Table<CodeId, std::unique_ptr<PositionTable>> tables_;
  Table<CodeId, FrameId> first_frames_;
  Table<FrameId, FrameId> next_frames_;  // Of the same code.
  Table<FrameId, std::optional<PositionTable::Position>> positions_;
};

}  // namespace tickscope::internal
