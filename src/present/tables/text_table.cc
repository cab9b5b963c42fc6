#include "present/tables/text_table.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

using cell::Layout;

constexpr size_t kColumnGap = 2;

// Clips the start of a path, and drops the rest of a folder's name that the cut went through. An
// indent stays.
std::string ClipPath(std::string_view cell, size_t width) {
  const std::string indent(std::min({cell.find_first_not_of(' '), cell.size(), width}), ' ');
  const std::string_view path = cell.substr(indent.size());
  const std::string clipped = ClipStart(path, width - indent.size());
  const size_t slash = clipped.find_first_of("/\\");
  return indent +
         (clipped == path || slash == std::string::npos ? clipped : "…" + clipped.substr(slash));
}

// The width of each column. While the table is wider than `room`, the widest column that may be
// clipped is narrowed.
std::vector<size_t> FitColumns(const TextTable& table, size_t room) {
  constexpr size_t kNarrowest = 12;
  std::vector<size_t> widths(table.columns.size());
  for (const std::vector<Phrase>& row : table.rows) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], DisplayWidth(row[i].text));
  }
  const std::vector<size_t> whole = widths;
  const auto clippable_width = [&](size_t i) {
    return table.columns[i] >= Layout::kName ? widths[i] : 0;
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
  // A clipped path loses whole folders, so it may not fill its column. The room that it leaves goes
  // to the columns of names.
  for (size_t i = 0; i < widths.size(); ++i) {
    if (table.columns[i] != Layout::kPath || widths[i] == whole[i]) continue;
    size_t filled = 0;
    for (const std::vector<Phrase>& row : table.rows) {
      if (i < row.size()) filled = std::max(filled, DisplayWidth(ClipPath(row[i].text, widths[i])));
    }
    widths[i] = filled;
  }
  for (size_t i = 0; i < widths.size() && used() < room; ++i) {
    if (table.columns[i] == Layout::kName)
      widths[i] = std::min(whole[i], widths[i] + room - used());
  }
  return widths;
}

}  // namespace

void WriteTextTable(const TextTable& table, const TextStyle& style, size_t indent, Sink& out) {
  const std::vector<size_t> widths = FitColumns(table, style.width - std::min(indent, style.width));
  for (const std::vector<Phrase>& row : table.rows) {
    size_t owed = indent;  // Spaces are written only before text, so no line ends with any.
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string text = table.columns[i] == Layout::kPath ? ClipPath(row[i].text, widths[i])
                                                                 : ClipEnd(row[i].text, widths[i]);
      const size_t padding = widths[i] - std::min(widths[i], DisplayWidth(text));
      if (table.columns[i] == Layout::kNumber) owed += padding;
      if (!text.empty())
        out.Write(std::string(std::exchange(owed, 0), ' ') + style.Paint(text, row[i].ink));
      owed += kColumnGap + (table.columns[i] == Layout::kNumber ? 0 : padding);
    }
    out.Write('\n');
  }
}

}  // namespace tickscope::internal
