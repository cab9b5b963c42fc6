#include "source/source_file.h"

#include <algorithm>
#include <utility>

#include "base/text/strings.h"

namespace tickscope::internal {

SourceFile::SourceFile(std::string text, Origin origin) : text_(std::move(text)), origin_(origin) {
  const std::string_view all = text_;
  if (!all.empty()) starts_.push_back(0);
  // Most text has only LF, which the C library finds many times faster than this loop would.
  const bool has_only_lf =
      !Contains(all, "\r") && !Contains(all, "\u2028") && !Contains(all, "\u2029");
  for (size_t at = 0; at < all.size(); ++at) {
    if (has_only_lf) at = std::min(all.find('\n', at), all.size() - 1);
    if (all[at] != '\n' && all[at] != '\r' && all[at] != '\xe2') continue;
    const size_t ending = LineEndingBytes(all.substr(at));
    if (ending == 0) continue;
    at += ending - 1;
    if (at + 1 < all.size()) starts_.push_back(at + 1);
  }
}

std::string_view SourceFile::Line(uint32_t number) const {
  if (number == 0 || number > starts_.size()) return {};
  const std::string_view line = text().substr(0, LineStart(number + 1)).substr(LineStart(number));
  for (std::string_view ending : {"\r\n", "\n", "\r", "\u2028", "\u2029"}) {
    if (line.ends_with(ending)) return line.substr(0, line.size() - ending.size());
  }
  return line;
}

}  // namespace tickscope::internal
