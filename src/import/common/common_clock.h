#pragma once

#include <span>

#include "import/origin.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {

// For the threads of one file, whose times are on one clock with a zero that means nothing. Call it
// when all samples have been added. The earliest moment of any thread becomes the new zero, where a
// tick stands for the `interval` before it. Throws Error if the threads last too long.
void StartCommonClock(std::span<ThreadBuilder> threads, Micros interval, const Origin& origin);

}  // namespace tickscope::internal
