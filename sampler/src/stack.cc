#include "stack.h"

#include <algorithm>

namespace tickscope::sampling {
namespace {

uint64_t Acquire(const uint64_t& word) { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }
uint32_t CallsIn(uint64_t top) { return top >> 32; }

bool TryToRead(const tickscope_sampler& shared, Stack& stack) {
  const uint64_t top = Acquire(shared.top);
  const Position position = Acquire(shared.position);
  if (Acquire(shared.top) != top) return false;

  stack.size = 0;
  // During a call or return, `position` may belong to either frame, so only callers are used.
  if ((top & 1) == 0) stack.AddOuter(position);
  const uint32_t depth = static_cast<uint32_t>(top) >> 1;
  if (depth > TICKSCOPE_PRIVATE_DEPTH) {
    stack.AddOuter(PositionOf(kTooDeepBlock));
    return true;
  }

  std::array<Position, TICKSCOPE_MAX_FRAMES> callers;
  const uint32_t count = std::min<uint32_t>(depth, callers.size());
  for (uint32_t i = 0; i < count; ++i) callers[i] = Acquire(shared.callers[depth - 1 - i]);

  // Undo the calls made since `top` was read, newest first, by restoring what each overwrote.
  const auto history_reaches = [&](uint32_t calls) {
    return calls - CallsIn(top) < TICKSCOPE_PRIVATE_HISTORY;
  };
  uint32_t call = CallsIn(Acquire(shared.top));
  if (!history_reaches(call)) return false;
  while (call != CallsIn(top)) {
    const auto& overwritten = shared.history[--call % TICKSCOPE_PRIVATE_HISTORY];
    const uint64_t i = uint64_t{depth} - 1 - Acquire(overwritten.depth);
    if (i < count) callers[i] = Acquire(overwritten.caller);
  }
  if (!history_reaches(CallsIn(Acquire(shared.top)))) return false;

  for (uint32_t i = 0; i < count; ++i) stack.AddOuter(callers[i]);
  return true;
}

}  // namespace

bool ReadPublishedStack(const tickscope_sampler& shared, Stack& stack) {
  constexpr int kAttempts = 32;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (TryToRead(shared, stack)) return true;
  }
  return false;
}

}  // namespace tickscope::sampling
