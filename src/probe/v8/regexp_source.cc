#include "probe/v8/regexp_source.h"

#include "base/lists.h"

namespace tickscope::internal {
namespace {

constexpr int kRegExpData = 24, kRegExpSource = 32, kDataSource = 16;

// The data of an expression starts with its code for each of the two widths of strings.
bool HoldsCode(const Heap& heap, Tagged data, Tagged code) {
  return AnyOf(heap.Words(data, 8), [&](Tagged field) {
    return field == code ||
           (IsObject(field) && heap.TypeOf(field) == heap.layout().type.code_wrapper &&
            heap.Field(field, 8) == code);
  });
}

}  // namespace

std::optional<std::string> FindRegExpSource(const Heap& heap, Tagged code,
                                            const StackCursor& cursor) {
  constexpr int kSlotsBelow = 16, kSlotsAbove = 128;
  constexpr uint32_t kLongestPattern = 1 << 16;
  for (int slot = -kSlotsBelow; slot < kSlotsAbove; ++slot) {
    const Tagged value = cursor.Slot(int64_t{8} * slot).value_or(kNoValue);
    const int type = IsObject(value) ? heap.TypeOf(value) : -1;
    if (type < 0) continue;
    if (type == heap.layout().type.regexp && HoldsCode(heap, heap.Field(value, kRegExpData), code))
      return heap.String(heap.Field(value, kRegExpSource), kLongestPattern);
    if (type == heap.layout().type.regexp_data && HoldsCode(heap, value, code))
      return heap.String(heap.Field(value, kDataSource), kLongestPattern);
  }
  return std::nullopt;
}

}  // namespace tickscope::internal
