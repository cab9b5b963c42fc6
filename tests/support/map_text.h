#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tickscope::internal {

struct MapTextSegment {
  uint32_t line;
  uint32_t column;
  uint32_t original_line;
  bool is_named = false;  // Its name is "original".
};

// A source map whose segments, given in order, lead to the starts of lines of a.ts. `members` are
// added to the JSON, and each must end in a comma.
std::string MapText(const std::vector<MapTextSegment>& segments, const std::string& members = "");

}  // namespace tickscope::internal
