// The result of `lines --function`: the source of functions, with the weight of each line.

#include "present/results/results.h"
#include "present/words/names.h"
#include "present/words/overview.h"

namespace tickscope::internal {
namespace {

// Minified code has whole programs on one line.
constexpr size_t kLongestListedLineBytes = 1000;

std::string WithSpacesForTabs(std::string_view text) {
  std::string spaced;
  for (const char c : text) spaced.append(c == '\t' ? 2 : 1, c == '\t' ? ' ' : c);
  return spaced;
}

void WriteSourceListingHeading(const View& view, const SourceListing& listing, ResultWriter& out) {
  const SourceFunction& function = view.functions[listing.function];
  out.Heading(ShortName(function),
              {{"   " + ShortPlace(function, out.style().working_folder)},
               {listing.text_is_from_disk ? "   (as it is on disk now)" : ""}});
  Weight approximate;
  for (const SourceListing::Line& line : listing.lines) approximate += line.approximate;
  std::string figures = fmt::format("own {}, total {}", out.Format(listing.own.amount),
                                    out.Format(listing.total.amount));
  if (approximate.amount > 0) figures += "; " + out.Format(approximate.amount) + " approximate (~)";
  if (listing.unplaced.amount > 0)
    figures += "; " + out.Format(listing.unplaced.amount) + " unplaced";
  out.Say(figures);
  const bool is_v8 = view.threads.front().row->sampler == SamplerKind::kV8;
  if (is_v8 && Share(listing.unplaced + approximate, listing.own) > 0.5)
    out.Say("For better lines, try `tickscope run --all-lines`.", Ink::kDim);
}

void WriteListedLines(const View& view, const SourceListing& listing, ResultWriter& out) {
  ResultTable table(out, {.key = "lines", .hides_zeros = true});
  const auto row_without_weights = [&]() -> ResultWriter& {
    return table.Row().Cell("", {}).Cell("", {}).Cell("", {});
  };
  std::string_view file = view.functions[listing.function].file;
  uint32_t next = listing.lines.empty() ? 0 : listing.lines.front().number;
  for (const SourceListing::Line& line : listing.lines) {
    if (line.file != file) {
      row_without_weights().Cell("", {}).Cell(
          "", cell::Text{ShortPath(line.file, out.style().working_folder)}, Ink::kBold);
    } else if (line.number != next && line.text) {
      row_without_weights().Cell("", "...", Ink::kDim);
    }
    const std::string_view text = line.text.value_or("").substr(0, kLongestListedLineBytes);
    table.Row().WeightAndShare("own", "own", line.own, Share(line.approximate, line.own) > 0.5);
    out.Column("total", "total", line.total).Column("line", "line", line.number, Ink::kDim);
    out.Words(
        "", [&] { return WithSpacesForTabs(text); }, line.own.ticks == 0 ? Ink::kDim : Ink::kPlain);
    out.Field("file", cell::OrNull(line.file)).Field("approximate", line.approximate);
    out.Field("text", line.text ? text : cell::Value());
    file = line.file;
    next = line.number + 1;
  }
  table.End();
}

}  // namespace

void WriteSourceListings(const View& view, SourceReader& sources, const LineWeights& lines,
                         std::span<const SourceListing> listings, ResultWriter& out) {
  if (out.is_for_people()) {
    out.Begin(view).Say(DescribeTime(view));
  } else {
    WriteLines(view, sources, lines, out);
  }
  ResultTable table(out, {.key = "functions", .more = ""});
  for (const SourceListing& listing : table.Limit(listings, 3)) {
    table.Row().Field("name", cell::Name{view.functions[listing.function]});
    out.Field("own", listing.own).Field("total", listing.total).Field("unplaced", listing.unplaced);
    WriteSourceListingHeading(view, listing, out);
    WriteListedLines(view, listing, out);
  }
  table.End();
  if (const std::string more = table.DescribeLeftOut("more function"); !more.empty())
    out.Paragraph(more + ", and FILE:LINE names one", Ink::kDim);
}

}  // namespace tickscope::internal
