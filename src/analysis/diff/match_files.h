#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// The paths of a profile's scripts, each with the names of its sampled functions. A name may be
// repeated. Only Renames::kFollowed needs them.
using SampledFiles = std::map<std::string_view, std::vector<std::string_view>>;

// From a path of one profile to the same file's path in another.
using FilePairs = std::map<std::string_view, std::string_view>;

enum class Renames : uint8_t { kNotExpected, kFollowed };

// Pairs the files of two profiles one to one. Paths may differ in their checkout folder, in a
// package's version, or in how Node spells its own modules. With Renames::kFollowed, a renamed file
// is recognised by the names of its functions. The result's keys are paths of `from`.
FilePairs MatchFiles(const SampledFiles& from, const SampledFiles& to, Renames renames);

}  // namespace tickscope::internal
