#pragma once

#include <cstdint>

// The types that index a profile's tables, and the type of times.

namespace tickscope::internal {

enum class ScriptId : uint32_t {};
enum class FunctionId : uint32_t {};
enum class CodeId : uint32_t {};
enum class FrameId : uint32_t {};
enum class StackId : uint32_t {};
enum class ThreadId : uint32_t {};

// A time on one thread's clock, or a duration, in microseconds.
using Micros = int64_t;

constexpr double ToMs(Micros time) { return static_cast<double>(time) / 1000; }

}  // namespace tickscope::internal
