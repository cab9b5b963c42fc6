#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tickscope::internal {

// Finds where records begin and end. A record is nearly always one line, but V8 before 6.4 and from
// 8.9 does not escape the newlines in a function's name.

// V8 up to 6.3 cuts a record at this length.
inline constexpr size_t kCutRecordBytes = 2047;

struct FramedRecord {
  std::string_view text;
  uint32_t newlines = 0;  // How many were consumed with the record.
  bool is_terminated = true;
};

// Removes the first record from non-empty `text`.
FramedRecord TakeRecord(std::string_view& text);

// The length of the longest prefix of `text` that holds only whole records, whatever follows.
size_t WholeRecordsLength(std::string_view text);

// The end of a function's code-creation record: ",0x<address>,<tier marker>".
struct FunctionTail {
  size_t position = 0;
  uint64_t sfi_address = 0;
  std::string_view marker;
};
std::optional<FunctionTail> FindFunctionTail(std::string_view record);

// Whether code of this type ("JS", "LazyCompile"...) is a function's.
bool IsFunctionType(std::string_view type);

}  // namespace tickscope::internal
