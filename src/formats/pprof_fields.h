#pragma once

#include <cstdint>
#include <string_view>

// The field numbers of pprof's profile.proto that are read or written here.
namespace tickscope::internal::pprof {

namespace profile {
enum : uint32_t {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kStringTable = 6,
  kTimeNanos = 9,
  kDurationNanos = 10,
  kPeriodType = 11,
  kPeriod = 12,
  kComment = 13,
  kDefaultSampleType = 14,
  kLastKnown = 16,
};
}  // namespace profile

namespace value_type {
enum : uint32_t { kType = 1, kUnit = 2 };
}  // namespace value_type

namespace sample {
enum : uint32_t { kLocationId = 1, kValue = 2, kLabel = 3 };
}  // namespace sample

namespace label {
enum : uint32_t { kKey = 1, kStr = 2, kNum = 3 };
// The label of a garbage collection whose callers tickscope inferred.
inline constexpr std::string_view kCallersKey = "callers";
inline constexpr std::string_view kInferred = "inferred";
}  // namespace label

namespace mapping {
enum : uint32_t {
  kId = 1,
  kFilename = 5,
  kHasFunctions = 7,
  kHasFilenames = 8,
  kHasLineNumbers = 9,
  kHasInlineFrames = 10,
};
}  // namespace mapping

namespace location {
enum : uint32_t { kId = 1, kMappingId = 2, kAddress = 3, kLine = 4 };
}  // namespace location

namespace line {
enum : uint32_t { kFunctionId = 1, kLine = 2, kColumn = 3 };
// This field is tickscope's own. Other readers skip it, as protocol buffers require.
inline constexpr uint32_t kIsApproximate = 1000;
}  // namespace line

namespace function {
enum : uint32_t { kId = 1, kName = 2, kSystemName = 3, kFilename = 4, kStartLine = 5 };
}  // namespace function

}  // namespace tickscope::internal::pprof
