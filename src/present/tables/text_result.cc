// Writes a result as text for a terminal: names and paths are shortened, figures are rounded, and
// tables are fitted to the width.

#include "base/lists.h"
#include "base/text/unicode.h"
#include "present/tables/table_collector.h"
#include "present/tables/text_table.h"

namespace tickscope::internal {
namespace {

class TextResult final : public TableCollector {
 public:
  TextResult(const ResultOptions& options, Sink& out) : TableCollector(options), out_(out) {}

  void Line(const std::vector<Phrase>& phrases) override {
    for (const auto& [text, ink] : phrases) out_.Write(style().Paint(Printable(text), ink));
    out_.Write('\n');
    follows_heading_ = false;
  }

  void Heading(std::string_view title, const std::vector<Phrase>& details) override {
    out_.Print("\n{}", style().Paint(Printable(title), Ink::kBold));
    Line(details);
    follows_heading_ = true;
  }

  Sink* Canvas() override { return &out_; }

 private:
  void WriteTable(const TableOptions& options, ShownTable table,
                  const std::string& footer) override {
    const std::string indent = options.is_indented || !options.title.empty() ? "  " : "";
    const std::string legend =
        table.rows.empty() ? "" : ClipEnd(options.legend, style().width - indent.size());
    if (!table.rows.empty()) WriteRows(options, table);
    // An indented table is part of a section, which a blank line would seem to end.
    if (indent.empty() && !(legend + footer).empty()) Say("");
    for (const std::string& line : {legend, footer}) {
      if (!line.empty()) Line({{indent}, {line, Ink::kDim}});
    }
  }

  void WriteRows(const TableOptions& options, const ShownTable& table) {
    if (!std::exchange(follows_heading_, false)) Say("");
    std::vector<Phrase> titles;
    for (const std::string& title : table.titles) titles.push_back({title, Ink::kDim});
    if (!options.title.empty()) titles[0] = {std::string(options.title), Ink::kBold};
    TextTable text{.columns = table.layouts};
    if (AnyOf(titles, [](auto& title) { return !title.text.empty(); })) text.rows.push_back(titles);
    for (const std::vector<ShownCell>& cells : table.rows) {
      std::vector<Phrase>& row = text.rows.emplace_back();
      for (const ShownCell& shown : cells) row.push_back({shown.text, shown.ink});
      if (!options.title.empty()) row[0].text.insert(0, "  ");
    }
    WriteTextTable(text, style(), options.is_indented ? 2 : 0, out_);
  }

  Sink& out_;
  bool follows_heading_ = false;
};

}  // namespace

std::unique_ptr<ResultWriter> OpenTextResult(const ResultOptions& options, Sink& out) {
  return std::make_unique<TextResult>(options, out);
}

}  // namespace tickscope::internal
