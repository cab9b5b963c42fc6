#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "tickscope/sampler.h"

namespace tickscope::sampling {

// A block id in the high 32 bits and an offset in the low 32. The log uses it as an address.
using Position = uint64_t;

constexpr Position PositionOf(tickscope_block block, uint32_t offset = 0) {
  return uint64_t{block} << 32 | offset;
}
constexpr tickscope_block BlockOf(Position position) { return position >> 32; }

// Host functions that every sampler has, after TICKSCOPE_ANY_HOST_FUNCTION.
enum : tickscope_block { kCollectorBlock = 2, kCompilerBlock, kIdleBlock, kTooDeepBlock };

// The innermost frames of a stack, innermost first.
struct Stack {
  std::array<Position, TICKSCOPE_MAX_FRAMES> frames;
  size_t size = 0;

  // Appends a caller. It is dropped if it has no block, or if the stack is full.
  void AddOuter(Position position) {
    if (BlockOf(position) != TICKSCOPE_NO_BLOCK && size < frames.size()) frames[size++] = position;
  }
};

// Copies the stack that the interpreter has published, as it was at one instant. An attempt fails
// if the interpreter makes about a thousand calls during it. Returns false if 32 attempts all fail.
bool ReadPublishedStack(const tickscope_sampler& shared, Stack& stack);

}  // namespace tickscope::sampling
