#include "present/tables/result_writer.h"

#include "base/text/unicode.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

std::string_view UnitInJson(Unit unit) {
  return unit == Unit::kMicros ? "ms" : unit == Unit::kBytes ? "bytes" : "count";
}

}  // namespace

ResultWriter& ResultWriter::Begin(const Measure& measure) {
  unit_ = measure.unit;
  return measures_time() ? *this : Field("unit", UnitInJson(unit_)).Field("measure", measure.name);
}

ResultWriter& ResultWriter::Begin(const View& view) {
  whole_ = view.total;
  Begin(view.measure).Field("ticks", view.total).BudgetFields(view.time);
  if (const auto count = view.MergedProfileCount())
    Field("profiles", static_cast<uint64_t>(*count));
  return *this;
}

void ResultWriter::BudgetFields(const TimeBudget& time) {
  if (!measures_time()) return;
  Field("idle_ms", cell::Time{time.idle}).Field("unsampled_ms", cell::Time{time.unsampled});
  Field("logging_ms", cell::Time{time.logging});
}

std::string ResultWriter::Format(Amount amount) const { return FormatAmount(amount, unit_); }

std::string ResultWriter::AmountKey(std::string_view key) const {
  return std::string(key).append("_").append(UnitInJson(unit_));
}

double ResultWriter::AmountInJson(double amount) const {
  return measures_time() ? amount / 1000 : amount;
}

void ResultWriter::Paragraph(const std::string& text, Ink ink) {
  if (text.empty()) return;
  Say("");
  Say(text, ink);
}

void ResultWriter::Flow(const std::vector<std::string>& items, Phrase lead, size_t gap) {
  const size_t indent = DisplayWidth(lead.text);
  std::string line;
  for (const std::string& item : items) {
    if (!line.empty() && indent + DisplayWidth(line) + gap + DisplayWidth(item) > style().width)
      Line({std::exchange(lead, {std::string(indent, ' ')}), {std::exchange(line, "")}});
    line.append(line.empty() ? 0 : gap, ' ').append(item);
  }
  if (!line.empty()) Line({lead, {line}});
}

ResultWriter& ResultWriter::WeightAndShare(std::string_view title, std::string_view key,
                                           Weight weight, bool is_approximate) {
  return Column(title, key, weight)
      .Cell("", cell::Percent{weight, whole_, false, is_approximate}, Ink::kDim);
}

std::string ResultTable::DescribeLeftOut(std::string_view noun) const {
  return left_out_ == 0 ? "" : FormatCount(left_out_, noun) + "; --limit 0 shows all";
}

void WriteResult(const ResultOptions& options, Sink& out, const Result& describe) {
  const auto writer = options.is_json       ? OpenJsonResult(options, out)
                      : options.is_markdown ? OpenMarkdownResult(options, out)
                                            : OpenTextResult(options, out);
  describe(*writer);
  writer->End();
}

}  // namespace tickscope::internal
