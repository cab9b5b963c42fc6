#pragma once

#include <array>
#include <string_view>

namespace tickscope::internal {

// What tickscope adds to a .cpuprofile, so that it can read back what the format has no place for.
// Other readers ignore it. A node may have a "kind", and the file has
//   "tickscope": {"schema": 1, "states": [a VM state or one of the gaps below, for each sample]}

inline constexpr std::string_view kCpuprofileExtensionKey = "tickscope";

// The "kind" of a node that is no function but holds one thread's stacks.
inline constexpr std::string_view kThreadNodeKind = "thread";

// The states of the added samples that stand for gaps and not for ticks, indexed by Gap::Kind.
inline constexpr std::array<std::string_view, 4> kGapStates = {"idle-gap", "blocked-gap",
                                                               "unsampled-gap", "silenced-gap"};

}  // namespace tickscope::internal
