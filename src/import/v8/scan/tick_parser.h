#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "import/v8/scan/vector_text.h"
#include "model/ids.h"

// Decodes tick records, which are most of a large log.

namespace tickscope::internal {

// The fields between a tick's program counter and its frames, oldest first.
enum class TickLayout : uint8_t {
  kState,        // sp,state: to V8 2.0.
  kFunction,     // sp,function,state: to 3.1; from 3.1.6 the word is the stack's top.
  kExternal,     // sp,external,top,state: to 3.14.
  kTimedWithSp,  // sp,time,external,top,state: to 3.19 (3.18.0: sp,time,callback,state).
  kCurrent,      // time,external,top,state.
};

// A decoded tick. Its callers, outermost first, are in two parts. The first `shared_frames` are the
// same as in the last tick that had any callers. The other `new_frames` are the next entries of
// Chunk::addresses.
struct Tick {
  uint64_t pc = 0;
  // If `external` is set, the embedder's callback. Otherwise the word on top of the stack, which
  // may be a return address or junk.
  uint64_t top = 0;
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

// Decodes the ticks of one chunk, in order. A tick usually has the same outer frames as the tick
// before, so its line ends in the same text. That text is only compared, not decoded again.
class TickParser {
 public:
  // Appends the new frames to `addresses`. Fails if the line is malformed. `line` must stay valid
  // until the next call and be followed by kTextPadding readable bytes.
  std::optional<Tick> Parse(std::string_view line, std::vector<uint64_t>& addresses);

 private:
  bool ParseUsualFrames(std::string_view frames, Tick& tick, std::vector<uint64_t>& addresses);

  const TextLoops& loops_ = SupportedTextLoops().front();
  std::string_view previous_frames_;
  // For each of those frames, outermost first, the length of the text from it to the line's end.
  std::vector<uint32_t> previous_suffixes_;
  std::vector<uint64_t> values_;
  std::vector<uint32_t> offsets_;
};

}  // namespace tickscope::internal
