#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/text/strings.h"

namespace tickscope::internal {

// V8 names a log isolate-<address>-<process id>-v8.log; old versions leave the process id out.
inline std::optional<int64_t> ProcessIdInLogName(std::string_view path) {
  const std::vector<std::string_view> parts = Split(BaseName(path), '-');
  if (parts.size() < 4 || parts[0] != "isolate") return std::nullopt;
  return ParseInteger(parts[2]);
}

}  // namespace tickscope::internal
