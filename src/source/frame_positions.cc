#include "source/frame_positions.h"

namespace tickscope::internal {
namespace {

// Returns a code offset inside the instruction that the frame is executing. A caller in machine
// code holds a return address, which is just past the call and may belong to the next statement. An
// interpreted caller holds the offset of the call itself.
uint64_t RunningOffset(const Frame& frame, const Code& code) {
  const bool is_past_call = frame.is_caller && code.tier != Tier::kInterpreted && frame.offset > 0;
  return frame.offset - (is_past_call ? 1 : 0);
}

}  // namespace

void FramePositions::LinkFrames() {
  tables_ = decltype(tables_)(std::vector<std::unique_ptr<PositionTable>>(profile_.code.size()));
  first_frames_.Resize(profile_.code.size(), kNo<FrameId>);
  positions_.Resize(profile_.frames.size());
  next_frames_.Reserve(profile_.frames.size());
  for (const FrameId frame : profile_.frames.ids())
    next_frames_.Add(std::exchange(first_frames_[profile_.frames[frame].code], frame));
}

const PositionTable& FramePositions::TableOf(CodeId id) {
  if (tables_.empty()) LinkFrames();
  std::unique_ptr<PositionTable>& table = tables_[id];
  if (table) return *table;
  const Code& code = profile_.code[id];
  table = std::make_unique<PositionTable>(profile_.strings[code.source.positions],
                                          profile_.strings[code.source.inlinings]);
  if (code.tier == Tier::kMidTier) table->DoubtPeeledLoops();
  for (FrameId frame = first_frames_[id]; frame != kNo<FrameId>; frame = next_frames_[frame])
    positions_[frame] = table->At(RunningOffset(profile_.frames[frame], code));
  return *table;
}

}  // namespace tickscope::internal
