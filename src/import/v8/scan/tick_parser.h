#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/ids.h"

namespace tickscope::internal {

// The fields between a tick's program counter and its frames, oldest first.
enum class TickLayout : uint8_t {
  kState,        // sp,state: to V8 2.0.
  kFunction,     // sp,function,state: to 3.1; from 3.1.6 the word is the stack's top.
  kExternal,     // sp,external,top,state: to 3.14.
  kTimedWithSp,  // sp,time,external,top,state: to 3.19 (3.18.0: sp,time,callback,state).
  kCurrent,      // time,external,top,state.
};

// A decoded tick. Its frames, outermost first, are the first `shared_frames` of the last tick that
// had any, and then `new_frames` more, which are next in the chunk's addresses.
struct Tick {
  uint64_t pc = 0;
  uint64_t top = 0;  // The callback if `external`; otherwise perhaps a caller, perhaps junk.
  Micros time = 0;
  uint32_t shared_frames = 0;
  uint32_t new_frames = 0;
  TickLayout layout = TickLayout::kCurrent;
  uint8_t state = 0;
  bool external = false;
  bool overflow = false;
  bool ends_in_fragment = false;  // Its last field is no address, and is given as 0.

  bool has_time() const { return layout >= TickLayout::kTimedWithSp; }
};

// Decodes the ticks of one chunk, in order. Most of a tick's text repeats the tick before, from
// the outermost frame inwards; that part is compared, not decoded.
class TickParser {
 public:
  // Appends the new frames to `addresses`. Fails if the line is malformed. `line` must stay valid
  // until the next call and be followed by kTextPadding readable bytes.
  std::optional<Tick> Parse(std::string_view line, std::vector<uint64_t>& addresses);

 private:
  bool ParseUsualFrames(std::string_view frames, Tick& tick, std::vector<uint64_t>& addresses);

  std::string_view previous_frames_;
  // For each of those frames, outermost first, the length of the text from it to the line's end.
  std::vector<uint32_t> previous_suffixes_;
  std::vector<uint64_t> values_;
  std::vector<uint32_t> offsets_;
};

}  // namespace tickscope::internal
