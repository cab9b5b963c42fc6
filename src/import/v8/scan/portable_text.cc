#include "import/v8/scan/portable_text.h"

#include <array>
#include <cstring>

namespace tickscope::internal {
namespace {

constexpr auto kHexValues = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int digit = 0; digit < 16; ++digit)
    values["0123456789abcdef"[digit]] = static_cast<int8_t>(digit);
  return values;
}();

}  // namespace

size_t PortableCommonSuffix(const char* a_end, const char* b_end, size_t limit) {
  size_t length = 0;
  while (length + 8 <= limit && std::memcmp(a_end - length - 8, b_end - length - 8, 8) == 0)
    length += 8;
  while (length < limit && *(a_end - length - 1) == *(b_end - length - 1)) ++length;
  return length;
}

std::optional<size_t> PortableDecodeAddresses(std::string_view text, uint64_t* values,
                                              uint32_t* offsets) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); ++count) {
    if (!text.substr(at).starts_with(",0x")) return std::nullopt;
    offsets[count] = static_cast<uint32_t>(at);
    const size_t first = at += 3;
    uint64_t value = 0;
    for (; at < text.size() && kHexValues[static_cast<uint8_t>(text[at])] >= 0; ++at)
      value = value << 4 | static_cast<uint8_t>(kHexValues[static_cast<uint8_t>(text[at])]);
    if (at == first || at - first > 15) return std::nullopt;
    values[count] = value;
  }
  return count;
}

}  // namespace tickscope::internal
