#include "present/tables/table_collector.h"

#include <cmath>

#include "base/text/unicode.h"
#include "present/words/names.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

// Gives each type of value its text and its layout.
struct CellFormatter {
  using Layout = cell::Layout;
  struct Shown {
    std::string text;
    std::optional<Layout> layout = Layout::kNumber;
  };

  Shown BlankIfZero(Weight weight, std::string text) const {
    return {hides_zeros && weight.ticks == 0 ? "" : std::move(text)};
  }

  Shown Show(Weight weight) const { return BlankIfZero(weight, out.Format(weight.amount)); }
  Shown Show(cell::Mean mean) const { return {out.Format(std::llround(mean.amount))}; }
  Shown Show(cell::Samples samples) const {
    if (!samples.weight) return {"?"};
    const Weight weight = *samples.weight;
    return out.measures_time() ? BlankIfZero(weight, FormatCount(weight.ticks)) : Show(weight);
  }
  Shown Show(cell::Percent percent) const {
    const auto format = percent.has_decimal ? FormatPercent : FormatWholePercent;
    return BlankIfZero(percent.part, (percent.is_approximate ? "~" : "") +
                                         format(Share(percent.part, percent.whole)));
  }
  Shown Show(cell::Definition definition) const {
    return {ShortPlace(definition.function, out.style().working_folder), Layout::kPath};
  }
  Shown Show(cell::Place place) const {
    const std::string line = ShortPlace(place.file, place.line, out.style().working_folder);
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

  const ResultWriter& out;
  bool hides_zeros;
};

}  // namespace

ResultWriter& TableCollector::Cell(std::string_view title, const Value& value, Ink ink) {
  if (next_column_ == 0) table_.rows.emplace_back();
  const size_t column = next_column_++;
  if (column == layouts_.size()) {
    table_.titles.emplace_back();
    layouts_.emplace_back();
  }
  if (!title.empty()) table_.titles[column] = title;
  const CellFormatter formatter{*this, hides_zeros_};
  const auto shown = std::visit([&](const auto& typed) { return formatter.Show(typed); }, value);
  if (!layouts_[column]) layouts_[column] = shown.layout;
  ShownCell& added = table_.rows.back().emplace_back(ShownCell{Printable(shown.text), ink});
  const auto refer_to = [&](std::string_view file, uint32_t line) {
    added.is_code = true;
    added.file = file;
    added.line = line;
  };
  if (const auto* name = std::get_if<cell::Name>(&value)) {
    added.ink = InkOf(name->function.category);
    refer_to(name->function.file, name->function.line);
  } else if (const auto* definition = std::get_if<cell::Definition>(&value)) {
    refer_to(definition->function.file, definition->function.line);
  } else if (const auto* place = std::get_if<cell::Place>(&value)) {
    refer_to(place->file, place->line);
  }
  return *this;
}

void TableCollector::EndTable(const TableOptions& options, const std::string& footer) {
  for (const std::optional<cell::Layout> layout : std::exchange(layouts_, {}))
    table_.layouts.push_back(layout.value_or(cell::Layout::kFixed));
  WriteTable(options, std::exchange(table_, {}), footer);
}

}  // namespace tickscope::internal
