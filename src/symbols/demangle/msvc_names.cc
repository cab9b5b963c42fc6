#include <fmt/format.h>

#include <vector>

#include "base/text/strings.h"
#include "symbols/demangle/name_schemes.h"

namespace tickscope::internal {

std::optional<std::string> UndecorateMsvc(std::string_view name) {
  constexpr size_t kMaxDecoratedBytes = 4096;  // The compiler replaces longer names by a hash.
  if (name.size() > kMaxDecoratedBytes || !ConsumePrefix(name, "?")) return std::nullopt;
  const bool is_constructor = ConsumePrefix(name, "?0");
  const bool is_destructor = !is_constructor && ConsumePrefix(name, "?1");

  // The parts of the name come innermost first, and each ends in '@'. A part may also be a single
  // digit, which repeats an earlier part that was spelled out.
  std::vector<std::string_view> parts, spelled;
  while (!name.starts_with('@')) {
    if (!Contains(name, "@")) return std::nullopt;
    if (IsDigit(name.front())) {
      const size_t index = name.front() - '0';
      if (index >= spelled.size()) return std::nullopt;
      parts.push_back(spelled[index]);
      name.remove_prefix(1);
      continue;
    }
    std::string_view part = TakeUntil(name, '@');
    if (part.starts_with("?A0x")) part = "(anonymous namespace)";
    if (part.starts_with('?')) return std::nullopt;
    parts.push_back(part);
    spelled.push_back(part);
  }
  if (parts.empty()) return std::nullopt;

  std::string readable = fmt::format("{}", fmt::join(parts.rbegin(), parts.rend(), "::"));
  if (is_constructor || is_destructor) {
    readable.append(is_destructor ? "::~" : "::").append(parts.front());
  }
  return readable;
}

}  // namespace tickscope::internal
