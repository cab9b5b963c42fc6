#include "support/map_text.h"

#include <cstdlib>
#include <string_view>

namespace tickscope::internal {
namespace {

std::string VlqText(int64_t value) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (uint64_t bits = std::abs(value) * 2 + (value < 0 ? 1 : 0); text.empty() || bits != 0;
       bits /= 32) {
    text += kDigits[bits % 32 + (bits >= 32 ? 32 : 0)];
  }
  return text;
}

}  // namespace

std::string MapText(const std::vector<MapTextSegment>& segments, const std::string& members) {
  std::string mappings;
  MapTextSegment last{1, 1, 1};
  for (const MapTextSegment& segment : segments) {
    if (segment.line != last.line) {
      mappings.append(segment.line - last.line, ';');
      last.column = 1;
    } else if (!mappings.empty()) {
      mappings += ',';
    }
    mappings += VlqText(int64_t{segment.column} - last.column) + "A" +
                VlqText(int64_t{segment.original_line} - last.original_line) +
                (segment.is_named ? "AA" : "A");
    last = segment;
  }
  return "{" + members + R"("version":3,"sources":["a.ts"],"names":["original"],"mappings":")" +
         mappings + "\"}";
}

}  // namespace tickscope::internal
