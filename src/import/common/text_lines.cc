#include "import/common/text_lines.h"

#include <fmt/core.h>

#include <utility>

#include "base/limits.h"
#include "base/text/strings.h"

namespace tickscope::internal {

void ForEachLine(Input& input, const Origin& origin,
                 const std::function<void(std::string_view line, uint64_t number)>& take) {
  uint64_t number = 1;
  std::string unfinished;
  bool ended_in_return = false;
  std::string block(size_t{1} << 18, '\0');
  while (const size_t count = input.Read(block.data(), block.size())) {
    std::string_view rest(block.data(), count);
    if (std::exchange(ended_in_return, rest.ends_with('\r'))) ConsumePrefix(rest, "\n");
    // A carriage return ends a line too, unless a line feed is there to do it.
    for (size_t at = 0; (at = rest.find('\r', at)) != std::string_view::npos; ++at) {
      if (!rest.substr(at + 1).starts_with('\n')) block[rest.data() - block.data() + at] = '\n';
    }
    for (size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;
         rest.remove_prefix(end + 1)) {
      take(unfinished.empty() ? rest.substr(0, end)
                              : std::string_view{unfinished.append(rest, 0, end)},
           number++);
      unfinished.clear();
    }
    unfinished += rest;
    input.RefuseToHold(unfinished.size());
    if (unfinished.size() > kMaxLineBytes) {
      origin.Refuse(PlaceOfLine(number),
                    fmt::format("it is longer than {} MiB, the limit", kMaxLineBytes >> 20),
                    "remove the line");
    }
  }
  if (!input.cut_short() && !unfinished.empty()) take(unfinished, number);
}

}  // namespace tickscope::internal
