#include <algorithm>
#include <atomic>
#include <optional>

#include "base/lists.h"
#include "base/text/unicode.h"
#include "base/turns.h"
#include "present/tables/json_output.h"
#include "v8_report/bottom_up.h"
#include "v8_report/percent.h"
#include "v8_report/reports.h"
#include "v8_report/tick_counts.h"

namespace tickscope::internal {
namespace {

// The labels with a count in `column`, by count and then by text, both descending.
std::vector<const LabelCounts*> SortedBy(const TickCounts& counts, uint64_t LabelCounts::*column) {
  std::vector<const LabelCounts*> rows;
  for (const LabelCounts& row : counts.labels) {
    if (row.*column > 0) rows.push_back(&row);
  }
  std::stable_sort(rows.begin(), rows.end(), [column](const LabelCounts* a, const LabelCounts* b) {
    return a->*column != b->*column ? a->*column > b->*column : Utf16Less(b->text, a->text);
  });
  return rows;
}

class TickReportWriter {
 public:
  TickReportWriter(const Profile& profile, const ReportTicks& ticks, const ReportOptions& options,
                   Sink& out)
      : profile_(profile),
        ticks_(ticks),
        options_(options),
        out_(out),
        counts_(CountTicks(profile, ticks, options)),
        whole_(ticks.total - (options.ignore_unknown ? counts_.unaccounted : 0)) {}

  void Write() {
    out_.Print("Statistical profiling result from {}, ({} ticks, {} unaccounted, {} excluded).\n",
               Printable(options_.title), ticks_.total, counts_.unaccounted, ticks_.excluded);
    if (ticks_.total == 0) return;
    if (options_.only_summary) return WriteFlatProfile();
    BottomUp bottom_up(profile_.stacks, counts_);
    std::vector<BottomUp::Group> roots = bottom_up.Split(counts_.leaves, whole_);
    KeepFirst(roots, options_.limit);

    // Each root's callers are found by whichever thread is free.
    std::vector<std::vector<CallerRow>> trees(roots.size());
    std::atomic<size_t> next = 0;
    const auto find_callers = [&](BottomUp own) {
      for (size_t i = next++; i < roots.size(); i = next++)
        trees[i] = own.RowsOf(roots[i], options_.call_graph_size);
    };
    auto helper = StartTask(options_.jobs, [&] { find_callers({profile_.stacks, counts_}); });
    WriteFlatProfile();
    WriteEntryPoints();
    find_callers(std::move(bottom_up));
    helper.get();
    out_.Write(
        "\n [Bottom up (heavy) profile]:\n"
        "  Note: percentage shows a share of a particular caller in the total\n"
        "  amount of its parent calls.\n"
        "  Callers occupying less than 1.0% are not shown.\n\n"
        "   ticks parent  name\n");
    for (const std::vector<CallerRow>& rows : trees) WriteCallers(rows);
  }

 private:
  void WriteFlatProfile() {
    const std::vector<const LabelCounts*> rows = SortedBy(counts_, &LabelCounts::self);
    const uint64_t library =
        WriteSection("Shared libraries", ReportSection::kLibrary, rows, std::nullopt);
    const uint64_t nonlib = whole_ - library;
    const uint64_t javascript =
        WriteSection("JavaScript", ReportSection::kJavaScript, rows, nonlib);
    const uint64_t cpp = WriteSection("C++", ReportSection::kCpp, rows, nonlib);
    WriteHeader("Summary");
    WriteRow("JavaScript", javascript, whole_, nonlib);
    WriteRow("C++", cpp, whole_, nonlib);
    WriteRow("GC", ticks_.gc, whole_, nonlib);
    WriteRow("Shared libraries", library, whole_, std::nullopt);
    if (!options_.ignore_unknown && counts_.unaccounted > 0)
      WriteRow("Unaccounted", counts_.unaccounted, whole_, std::nullopt);
  }

  bool WithinLimit(size_t rank) const { return options_.limit == 0 || rank < options_.limit; }

  std::string TextOf(const LabelCounts& label) const {
    const std::string original =
        options_.original_position ? options_.original_position(profile_.functions[label.function])
                                   : "";
    return original.empty() ? Printable(label.text) : Printable(original + " -> " + label.text);
  }

  void WriteHeader(std::string_view title) {
    out_.Print("\n [{}]:\n   ticks  total  nonlib   name\n", title);
  }

  void WriteRow(std::string_view text, uint64_t count, uint64_t whole,
                std::optional<uint64_t> second_whole) {
    const auto percent = [&](uint64_t divisor) {
      return fmt::format("{:>5}%  ", ToFixed(Quotient(static_cast<double>(count) * 100, divisor)));
    };
    // Thousands of rows in a row have the same few ticks.
    if (const std::tuple key(count, whole, second_whole); std::exchange(figures_key_, key) != key) {
      figures_ = fmt::format("  {:>5}  {}{}", count, percent(whole),
                             second_whole ? percent(*second_whole) : "        ");
    }
    out_.Write(figures_);
    out_.Write(text);
    out_.Write('\n');
  }

  uint64_t WriteSection(std::string_view title, ReportSection section,
                        const std::vector<const LabelCounts*>& rows,
                        std::optional<uint64_t> nonlib) {
    if (!options_.only_summary) WriteHeader(title);
    uint64_t sum = 0;
    size_t rank = 0;
    for (const LabelCounts* row : rows) {
      if (row->section != section) continue;
      sum += row->self;
      if (!options_.only_summary && WithinLimit(rank++))
        WriteRow(TextOf(*row), row->self, whole_, nonlib);
    }
    return sum;
  }

  void WriteEntryPoints() {
    out_.Write("\n [C++ entry points]:\n   ticks    cpp   total   name\n");
    const std::vector<const LabelCounts*> rows = SortedBy(counts_, &LabelCounts::as_entry_point);
    uint64_t sum = 0;
    for (const LabelCounts* row : rows) sum += row->as_entry_point;
    for (size_t rank = 0; rank < rows.size() && WithinLimit(rank); ++rank)
      WriteRow(TextOf(*rows[rank]), rows[rank]->as_entry_point, sum, whole_);
  }

  void WriteCallers(const std::vector<CallerRow>& rows) {
    for (const CallerRow& row : rows) {
      out_.Print("  {:>5}  {:>5}%  ", row.ticks, ToFixed(row.percent));
      out_.Write(std::string(size_t{2} * row.depth, ' '));
      out_.Write(TextOf(counts_.labels[row.label]));
      out_.Write('\n');
    }
    out_.Write('\n');
  }

  const Profile& profile_;
  const ReportTicks& ticks_;
  const ReportOptions& options_;
  Sink& out_;
  TickCounts counts_;
  uint64_t whole_;
  std::optional<std::tuple<uint64_t, uint64_t, std::optional<uint64_t>>> figures_key_;
  std::string figures_;
};

}  // namespace

void WriteTickReport(const Profile& profile, const ReportTicks& ticks, const ReportOptions& options,
                     Sink& out) {
  TickReportWriter(profile, ticks, options, out).Write();
}

void WriteTickReportJson(const Profile& profile, const ReportTicks& ticks,
                         const ReportOptions& options, Sink& out) {
  constexpr std::array<std::string_view, 3> kSections = {"Shared libraries", "JavaScript", "C++"};
  const TickCounts counts = CountTicks(profile, ticks, options);
  JsonOutput json(out);
  json.Field("ticks", ticks.total)
      .Field("unaccounted", counts.unaccounted)
      .Field("excluded", ticks.excluded)
      .Field("gc", ticks.gc);
  json.Key("rows").BeginArray();
  size_t written = 0;
  for (const LabelCounts* row : SortedBy(counts, &LabelCounts::self)) {
    if (row->section >= ReportSection::kUnknown ||
        (options.limit != 0 && written++ >= options.limit))
      continue;
    json.BeginObject()
        .Field("name", row->text)
        .Field("section", kSections[Index(row->section)])
        .Field("self", row->self)
        .EndObject();
  }
  json.EndArray();
  json.End();
}

}  // namespace tickscope::internal
