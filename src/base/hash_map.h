#pragma once

#include <tsl/robin_map.h>

#include "base/hash.h"

namespace tickscope::internal {

// A flat hash map. Its iteration order must never reach an output.
template <typename Key, typename Value>
using HashMap = tsl::robin_map<Key, Value, Hash>;

}  // namespace tickscope::internal
