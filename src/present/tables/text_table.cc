#include "present/tables/text_table.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

constexpr size_t kColumnGap = 2;

// Drops whole folders where it can.
std::string ClipPath(std::string_view path, size_t width) {
  const std::string clipped = ClipStart(path, width);
  const size_t slash = clipped.find_first_of("/\\");
  return clipped == path || slash == std::string::npos ? clipped : "…" + clipped.substr(slash);
}

}  // namespace

TextTable::Cell::Cell(std::string cell_text, Ink cell_ink)
    : text(std::move(cell_text)), ink(cell_ink) {
  text = Printable(text);
}
TextTable::Cell::Cell(const char* cell_text, Ink cell_ink)
    : Cell(std::string(cell_text), cell_ink) {}

void TextTable::AddHeader(const std::vector<std::string>& titles) {
  std::vector<Cell>& row = rows_.emplace_back();
  for (const std::string& title : titles) row.emplace_back(title, Ink::kDim);
}

// Takes room from the widest column that may be clipped, until all fit.
std::vector<size_t> TextTable::FitColumns(size_t room) const {
  constexpr size_t kNarrowest = 12;
  std::vector<size_t> widths(columns_.size());
  for (const std::vector<Cell>& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], DisplayWidth(row[i].text));
  }
  const std::vector<size_t> whole = widths;
  const auto clippable_width = [&](size_t i) {
    return columns_[i] >= Layout::kName ? widths[i] : 0;
  };
  for (size_t i = 0; i < widths.size(); ++i) {
    if (clippable_width(i) > room) widths[i] = room;
  }
  const auto used = [&] {
    return std::accumulate(widths.begin(), widths.end(), kColumnGap * (widths.size() - 1));
  };
  while (used() > room) {
    size_t widest = 0;
    for (size_t i = 1; i < widths.size(); ++i)
      widest = clippable_width(i) >= clippable_width(widest) ? i : widest;
    if (clippable_width(widest) <= kNarrowest) break;
    --widths[widest];
  }
  // A path loses whole folders, and so may not fill its column. Names get what it leaves.
  for (size_t i = 0; i < widths.size(); ++i) {
    if (columns_[i] != Layout::kPath || widths[i] == whole[i]) continue;
    size_t filled = 0;
    for (const std::vector<Cell>& row : rows_) {
      if (i < row.size()) filled = std::max(filled, DisplayWidth(ClipPath(row[i].text, widths[i])));
    }
    widths[i] = filled;
  }
  for (size_t i = 0; i < widths.size() && used() < room; ++i) {
    if (columns_[i] == Layout::kName) widths[i] = std::min(whole[i], widths[i] + room - used());
  }
  return widths;
}

void TextTable::Write(const TextStyle& style, Sink& out, size_t indent) const {
  const std::vector<size_t> widths = FitColumns(style.width - std::min(indent, style.width));
  for (const std::vector<Cell>& row : rows_) {
    size_t owed = indent;  // Spaces are written only before text, so no line ends with any.
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string text = columns_[i] == Layout::kPath ? ClipPath(row[i].text, widths[i])
                                                            : ClipEnd(row[i].text, widths[i]);
      const size_t padding = widths[i] - std::min(widths[i], DisplayWidth(text));
      if (columns_[i] == Layout::kNumber) owed += padding;
      if (!text.empty())
        out.Write(std::string(std::exchange(owed, 0), ' ') + style.Paint(text, row[i].ink));
      owed += kColumnGap + (columns_[i] == Layout::kNumber ? 0 : padding);
    }
    out.Write('\n');
  }
}

}  // namespace tickscope::internal
