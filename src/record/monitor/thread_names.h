#pragma once

#include <string_view>

// The names that some of Node's threads give themselves.

namespace tickscope::internal {

// V8 starts one thread of each of these two names for every isolate that it logs.
inline constexpr std::string_view kTickWriterName = "v8:Profiler";
inline constexpr std::string_view kTickTakerName = "SamplingThread";
inline constexpr std::string_view kPoolThreadName = "libuv-worker";  // From libuv 1.50.

}  // namespace tickscope::internal
