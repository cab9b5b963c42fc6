#include "present/page/page.h"

#include "base/text/json_writer.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "embedded/viewer.h"
#include "present/page/facts.h"
#include "present/page/reports.h"
#include "present/pictures/palette.h"
#include "present/results/diff_output.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

constexpr std::array<std::string_view, 5> kPageRoleNames = {"main", "allocated", "live", "before",
                                                            "after"};

// The page's security policy lets only the script with this digest run.
std::string ViewerScriptDigest() {
  std::string bytes;
  for (size_t at = 0; at < embedded::kViewerDigest.size(); at += 2)
    bytes += static_cast<char>(ParseHex(embedded::kViewerDigest.substr(at, 2)).value_or(0));
  return EncodeBase64(bytes);
}

}  // namespace

int64_t HtmlPage::IdentityOf(const SourceFunction& function) {
  if (!IsScripted(function.kind)) return -1;
  const std::tuple key(names_.Intern(function.name), names_.Intern(function.file), function.line,
                       function.column);
  return identities_.try_emplace(key, std::ssize(identities_)).first->second;
}

void HtmlPage::WriteComparison(const PageComparison& comparison, JsonWriter& json) {
  const Diff& diff = comparison.diff;
  json.BeginObject().Field("hidden", comparison.hidden_categories);
  json.Field("verdict", NameOf(diff.verdict)).Field("title", DescribeVerdict(diff));
  json.Field("total", std::max(diff.before.mean, diff.after.mean)).Key("runs").BeginObject();
  json.Field("before", diff.before.runs.size()).Field("after", diff.after.runs.size()).EndObject();
  json.List("evidence", DescribeEvidence(diff)).Key("rows").BeginArray();
  for (const DiffRow& row : diff.rows) {
    if (row.before == 0 && row.after == 0) continue;
    WritePageFunctionFields(row.function(), options_.working_folder, json.BeginObject());
    json.Field("before", row.before).Field("after", row.after);
    json.Field("isNoise", !row.is_beyond_noise).Key("identity").BeginObject();
    json.Field("before", row.before_function ? IdentityOf(*row.before_function) : -1);
    json.Field("after", row.after_function ? IdentityOf(*row.after_function) : -1);
    json.EndObject().EndObject();
  }
  json.EndArray().EndObject();
}

void HtmlPage::AddProfile(const View& view, SourceReader& sources, const ListingsByHash& listings,
                          const PageEntry& entry) {
  PageIds ids(view);
  PageColumns columns;
  PageCaveats caveats;
  StringSink facts;
  JsonWriter json(facts);
  json.BeginObject();
  AddSampleColumns(view, ids, columns);
  WritePageRules(view, json);
  WritePageMeasure(view, json);
  WritePageThreads(view, options_.working_folder, json);
  WritePageStalls(view, ids, caveats, json);
  WritePageDeopts(view, sources, ids, caveats, json);
  WritePageRequests(view, columns, caveats, json);
  WritePageBytecode(view, sources, listings, options_.with_source, ids, columns, caveats,
                    json.Key("bytecode"));
  WritePageCaveats(view, sources, options_.working_folder, std::move(caveats), json);
  WritePageFunctions(options_.working_folder, ids, json);
  WritePageReports(view, sources, FindAppFindings(view, sources, entry.allocations), options_, ids,
                   json);
  WritePageFiles(sources, options_, ids, blocks_, source_, json);
  if (entry.role == PageRole::kBefore || entry.role == PageRole::kAfter) {
    for (SourceFunction function : ids.functions()) {
      if (const auto file = entry.compared_files.find(function.file);
          file != entry.compared_files.end())
        function.file = file->second;
      columns["functionIdentity"].Add(IdentityOf(function));
    }
  }
  json.Key("columns").BeginObject();
  for (const auto& [name, column] : columns) {
    json.Field(name, column.size());
    blocks_.Add(fmt::format("{}-{}", name, roles_.size()), column.bytes());
  }
  json.EndObject().EndObject();
  blocks_.Add(fmt::format("profile-{}", roles_.size()), facts.text());
  blocks_.Pack(options_.jobs);
  roles_.push_back(kPageRoleNames[Index(entry.role)]);
}

void HtmlPage::Write(const Notes& notes, std::span<const PageComparison> comparisons, Sink& out) {
  StringSink facts;
  JsonWriter json(facts);
  json.BeginObject().Field("withSource", options_.with_source).Key("categories").BeginArray();
  for (size_t i = 0; i < kCategoryNames.size(); ++i) {
    json.BeginObject().Field("name", kCategoryNames[i]);
    json.Field("color", HexOf(kCategoryColors[i])).EndObject();
  }
  json.EndArray().Field("filter", Printable(options_.filter));
  json.List("roles", roles_).Key("notes").BeginArray();
  for (Note note : notes.all()) {
    note.file = ShortPath(note.file, options_.working_folder);
    json.Value(Printable(Describe(note)));
  }
  json.EndArray().Key("comparisons").BeginArray();
  for (const PageComparison& comparison : comparisons) WriteComparison(comparison, json);
  json.EndArray().EndObject();
  blocks_.Add("page", facts.text());
  blocks_.Pack(options_.jobs);

  std::string_view rest = embedded::kViewerPage;
  const auto write_up_to = [&](std::string_view slot) {
    out.Write(rest.substr(0, rest.find(slot)));
    rest.remove_prefix(rest.find(slot) + slot.size());
  };
  write_up_to("{{digest}}");
  out.Write(ViewerScriptDigest());
  write_up_to("{{style}}");
  out.Write(embedded::kViewerStyle);
  write_up_to("{{blocks}}");
  blocks_.Write(out);
  write_up_to("{{script}}");
  out.Write(embedded::kViewerScript);
  out.Write(rest);
}

bool IsHtmlPage(std::string_view start) {
  return start.starts_with("<!doctype html>") &&
         Contains(start, R"(<meta name="generator" content="tickscope">)");
}

}  // namespace tickscope::internal
