#include "present/results/source_listing_output.h"

#include <algorithm>

#include "base/text/unicode.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
#include "present/words/time_line.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

// Minified code has whole programs on one line.
constexpr size_t kLongestListedLineBytes = 1000;

std::span<const SourceListing> FirstListings(std::span<const SourceListing> listings,
                                             size_t limit) {
  return listings.first(std::min(limit == 0 ? SIZE_MAX : limit, listings.size()));
}

std::string WithSpacesForTabs(std::string_view text) {
  std::string spaced;
  for (const char c : text.substr(0, kLongestListedLineBytes))
    spaced.append(c == '\t' ? 2 : 1, c == '\t' ? ' ' : c);
  return spaced;
}

std::vector<TextTable::Cell> CellsOfListedLine(const View& view, const SourceListing::Line& line) {
  const auto time = [](Weight weight) {
    return weight.ticks == 0 ? std::string() : FormatDuration(weight.amount);
  };
  const std::string share = (Share(line.approximate, line.own) > 0.5 ? "~" : "") +
                            FormatWholePercent(Share(line.own, view.total));
  return {
      time(line.own),
      {line.own.ticks == 0 ? "" : share, Ink::kDim},
      time(line.total),
      {std::to_string(line.number), Ink::kDim},
      {WithSpacesForTabs(line.text.value_or("")), line.own.ticks == 0 ? Ink::kDim : Ink::kPlain}};
}

void WriteSourceListingHeading(const View& view, const SourceListing& listing,
                               const TextStyle& style, Sink& out) {
  const SourceFunction& function = view.functions[listing.function];
  out.Print("\n{}   {}{}\n", style.Paint(Printable(ShortName(function)), Ink::kBold),
            Printable(ShortPlace(function, style.working_folder)),
            listing.text_is_from_disk ? "   (as it is on disk now)" : "");
  out.Print("own {}, total {}", FormatDuration(listing.own.amount),
            FormatDuration(listing.total.amount));
  Weight approximate;
  for (const SourceListing::Line& line : listing.lines) approximate += line.approximate;
  if (approximate.amount > 0) out.Print("; {} approximate (~)", FormatDuration(approximate.amount));
  if (listing.unplaced.amount > 0)
    out.Print("; {} unplaced", FormatDuration(listing.unplaced.amount));
  out.Write('\n');
  const bool is_v8 = view.threads.front().row->sampler == SamplerKind::kV8;
  if (is_v8 && Share(listing.unplaced + approximate, listing.own) > 0.5)
    out.Print("{}\n", style.Paint("For better lines, try `tickscope run --all-lines`.", Ink::kDim));
}

void WriteSourceListing(const View& view, const SourceListing& listing, const TextStyle& style,
                        Sink& out) {
  using enum TextTable::Layout;
  WriteSourceListingHeading(view, listing, style, out);
  if (listing.lines.empty()) return;
  TextTable table({kNumber, kNumber, kNumber, kNumber, kName});
  table.AddHeader({"own", "", "total", "line"});
  std::string_view file = view.functions[listing.function].file;
  uint32_t next = listing.lines.front().number;
  for (const SourceListing::Line& line : listing.lines) {
    if (line.file != file) {
      table.Add({"", "", "", "", {ShortPath(line.file, style.working_folder), Ink::kBold}});
    } else if (line.number != next && line.text) {
      table.Add({"", "", "", {"...", Ink::kDim}});
    }
    table.Add(CellsOfListedLine(view, line));
    file = line.file;
    next = line.number + 1;
  }
  out.Write('\n');
  table.Write(style, out);
}

}  // namespace

void WriteSourceListingsText(const View& view, std::span<const SourceListing> listings,
                             size_t limit, const TextStyle& style, Sink& out) {
  out.Print("{}\n", DescribeTime(view));
  const std::span<const SourceListing> shown = FirstListings(listings, limit);
  for (const SourceListing& listing : shown) WriteSourceListing(view, listing, style, out);
  if (shown.size() < listings.size()) {
    const std::string more = FormatCount(listings.size() - shown.size(), "more function");
    out.Print("\n{}\n",
              style.Paint(more + "; --limit 0 shows all, and FILE:LINE names one", Ink::kDim));
  }
}

void WriteSourceListingArray(const View& view, std::span<const SourceListing> listings,
                             size_t limit, JsonOutput& json) {
  json.BeginArray();
  for (const SourceListing& listing : FirstListings(listings, limit)) {
    json.BeginObject();
    json.FunctionFields(view.functions[listing.function]);
    json.WeightFields("own", listing.own);
    json.WeightFields("total", listing.total);
    json.WeightFields("unplaced", listing.unplaced);
    json.Key("lines").BeginArray();
    for (const SourceListing::Line& line : listing.lines) {
      json.BeginObject().FieldOrNull("file", line.file).Field("line", line.number);
      json.WeightFields("own", line.own);
      json.WeightFields("total", line.total);
      json.WeightFields("approximate", line.approximate);
      if (line.text) {
        json.Field("text", line.text->substr(0, kLongestListedLineBytes));
      } else {
        json.Key("text").Null();
      }
      json.EndObject();
    }
    json.EndArray().EndObject();
  }
  json.EndArray();
}

}  // namespace tickscope::internal
