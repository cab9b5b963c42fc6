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

// The pattern, if `value` is a JSRegExp or its data, and that data is accepted.
template <typename Predicate>
std::optional<std::string> SourceOf(const Heap& heap, Tagged value, Predicate accepts_data) {
  constexpr uint32_t kLongestPattern = 1 << 16;
  const int type = IsObject(value) ? heap.TypeOf(value) : -1;
  if (type < 0) return std::nullopt;
  if (type == heap.layout().type.regexp && accepts_data(heap.Field(value, kRegExpData)))
    return heap.String(heap.Field(value, kRegExpSource), kLongestPattern);
  if (type == heap.layout().type.regexp_data && accepts_data(value))
    return heap.String(heap.Field(value, kDataSource), kLongestPattern);
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FindRegExpSource(const Heap& heap, Tagged code,
                                            const StackCursor& cursor) {
  constexpr int kSlotsBelow = 16, kSlotsAbove = 128;
  for (int slot = -kSlotsBelow; slot < kSlotsAbove; ++slot) {
    if (auto source = SourceOf(heap, cursor.Slot(int64_t{8} * slot).value_or(kNoValue),
                               [&](Tagged data) { return HoldsCode(heap, data, code); }))
      return source;
  }
  return std::nullopt;
}

std::optional<std::string> FindRegExpArgument(const Heap& heap, uint64_t arguments,
                                              const StackCursor& cursor) {
  constexpr uint64_t kMostArguments = 4;
  for (uint64_t i = 0; i < kMostArguments; ++i) {
    const Tagged value = heap.Forwarded(cursor.WordAt(arguments + 8 * i).value_or(kNoValue));
    if (auto source = SourceOf(heap, value, [](Tagged) { return true; })) return source;
  }
  return std::nullopt;
}

}  // namespace tickscope::internal
