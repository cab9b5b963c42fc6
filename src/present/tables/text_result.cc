// Writes a result as text for a terminal: names and paths are shortened, figures are rounded, and
// tables are fitted to the width.

#include <algorithm>
#include <cmath>

#include "base/lists.h"
#include "base/text/unicode.h"
#include "present/tables/result_writer.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

class TextResult final : public ResultWriter {
 public:
  TextResult(const ResultOptions& options, Sink& out) : ResultWriter(options), out_(out) {}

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

  ResultWriter& Cell(std::string_view title, const Value& value, Ink ink) override {
    if (next_column_ == 0) rows_.emplace_back();
    const size_t column = next_column_++;
    if (column == titles_.size()) {
      titles_.push_back({"", Ink::kDim});
      layouts_.emplace_back();
    }
    if (!title.empty()) titles_[column].text = title;
    const Shown shown = std::visit([&](const auto& typed) { return Show(typed); }, value);
    if (!layouts_[column]) layouts_[column] = shown.layout;
    if (const auto* name = std::get_if<cell::Name>(&value)) ink = InkOf(name->function.category);
    rows_.back().push_back({Printable(shown.text), ink});
    return *this;
  }

 private:
  using Layout = cell::Layout;
  struct Shown {
    std::string text;
    std::optional<Layout> layout = Layout::kNumber;
  };

  void BeginTable(const TableOptions& table) override { hides_zeros_ = table.hides_zeros; }
  void BeginRow() override { next_column_ = 0; }

  void EndTable(const TableOptions& table, const std::string& footer) override {
    const std::string indent = table.is_indented || !table.title.empty() ? "  " : "";
    const std::string legend =
        rows_.empty() ? "" : ClipEnd(table.legend, style().width - indent.size());
    if (!rows_.empty()) WriteRows(table);
    // An indented table is part of a section, which a blank line would seem to end.
    if (indent.empty() && !(legend + footer).empty()) Say("");
    for (const std::string& line : {legend, footer}) {
      if (!line.empty()) Line({{indent}, {line, Ink::kDim}});
    }
  }

  void WriteRows(const TableOptions& table) {
    if (!std::exchange(follows_heading_, false)) Say("");
    if (!table.title.empty()) {
      titles_[0] = {std::string(table.title), Ink::kBold};
      for (std::vector<Phrase>& row : rows_) row[0].text.insert(0, "  ");
    }
    if (AnyOf(titles_, [](auto& title) { return !title.text.empty(); }))
      rows_.insert(rows_.begin(), titles_);
    TextTable text{.rows = std::exchange(rows_, {})};
    for (const std::optional<Layout> layout : std::exchange(layouts_, {}))
      text.columns.push_back(layout.value_or(Layout::kFixed));
    titles_.clear();
    WriteTextTable(text, style(), table.is_indented ? 2 : 0, out_);
  }

  Shown BlankIfZero(Weight weight, std::string text) const {
    return {hides_zeros_ && weight.ticks == 0 ? "" : std::move(text)};
  }

  Shown Show(Weight weight) const { return BlankIfZero(weight, Format(weight.amount)); }
  Shown Show(cell::Mean mean) const { return {Format(std::llround(mean.amount))}; }
  Shown Show(cell::Samples samples) const {
    if (!samples.weight) return {"?"};
    const Weight weight = *samples.weight;
    return measures_time() ? BlankIfZero(weight, FormatCount(weight.ticks)) : Show(weight);
  }
  Shown Show(cell::Percent percent) const {
    const auto format = percent.has_decimal ? FormatPercent : FormatWholePercent;
    return BlankIfZero(percent.part, (percent.is_approximate ? "~" : "") +
                                         format(Share(percent.part, percent.whole)));
  }
  Shown Show(cell::Definition definition) const {
    return {ShortPlace(definition.function, style().working_folder), Layout::kPath};
  }
  Shown Show(cell::Place place) const {
    const std::string line = ShortPlace(place.file, place.line, style().working_folder);
    return {place.column == 0 ? line : fmt::format("{}:{}", line, place.column), Layout::kPath};
  }
  static Shown Show(cell::Name name) { return {ShortName(name.function), Layout::kName}; }
  static Shown Show(cell::Text text) { return {std::string(text.text), text.layout}; }
  static Shown Show(std::string_view text) { return {std::string(text), Layout::kFixed}; }
  static Shown Show(cell::Time time) { return {FormatDuration(time.micros)}; }
  static Shown Show(cell::Count count) { return {FormatCount(count.count)}; }
  static Shown Show(uint64_t number) { return {std::to_string(number)}; }
  template <typename EmptyOrOnlyForJson>
  static Shown Show(const EmptyOrOnlyForJson& /*value*/) {
    return {"", std::nullopt};
  }

  Sink& out_;
  bool follows_heading_ = false;

  // The table that is being collected. Nothing can be written before its widths are known.
  std::vector<Phrase> titles_;
  std::vector<std::optional<Layout>> layouts_;
  std::vector<std::vector<Phrase>> rows_;
  size_t next_column_ = 0;
  bool hides_zeros_ = false;
};

}  // namespace

std::unique_ptr<ResultWriter> OpenTextResult(const ResultOptions& options, Sink& out) {
  return std::make_unique<TextResult>(options, out);
}

}  // namespace tickscope::internal
