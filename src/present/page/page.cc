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

// The page's security policy lets only the script with this digest run.
std::string ViewerScriptDigest() {
  std::string bytes;
  for (size_t at = 0; at < embedded::kViewerDigest.size(); at += 2)
    bytes += static_cast<char>(ParseHex(embedded::kViewerDigest.substr(at, 2)).value_or(0));
  return EncodeBase64(bytes);
}

}  // namespace

HtmlPage::FunctionKey HtmlPage::KeyOfFunction(const SourceFunction& function) {
  return {names_.Intern(function.name), names_.Intern(function.file), function.line,
          function.column};
}

void HtmlPage::WriteComparison(const Diff& diff, JsonWriter& json) {
  const auto id_on = [&](size_t side, const std::optional<SourceFunction>& function) -> int64_t {
    if (!function) return -1;
    const auto found = function_ids_[side].find(KeyOfFunction(*function));
    return found == function_ids_[side].end() ? -1 : found->second;
  };
  json.BeginObject().Field("verdict", NameOf(diff.verdict)).Field("title", DescribeVerdict(diff));
  json.List("evidence", DescribeEvidence(diff)).Key("rows").BeginArray();
  for (const DiffRow& row : diff.rows) {
    if (row.before == 0 && row.after == 0) continue;
    WritePageFunctionFields(row.function(), options_.working_folder, json.BeginObject());
    json.Field("before", row.before).Field("after", row.after);
    json.Field("isNoise", !row.is_beyond_noise).Key("functions").BeginArray();
    json.Value(id_on(0, row.before_function)).Value(id_on(1, row.after_function));
    json.EndArray().EndObject();
  }
  json.EndArray().EndObject();
}

void HtmlPage::AddProfile(std::string label, const View& view, SourceReader& sources,
                          const ListingsByHash& listings, const View* allocations) {
  PageIds ids(view);
  PageColumns columns;
  StringSink facts;
  JsonWriter json(facts);
  json.BeginObject();
  AddSampleColumns(view, ids, columns);
  WritePageRules(view, json);
  WritePageMeasure(view.measure, json);
  WritePageThreads(view, options_.working_folder, json);
  WritePageEvents(view, sources, ids, json);
  WritePageBytecode(view, sources, listings, options_.with_source, ids, columns,
                    json.Key("bytecode"));
  WritePageFunctions(options_.working_folder, ids, json);
  WritePageReports(view, sources, FindAppFindings(view, sources, allocations), options_, ids, json);
  WritePageFiles(sources, options_, ids, blocks_, source_, json);
  json.Key("columns").BeginObject();
  for (const auto& [name, column] : columns) {
    json.Field(name, column.size());
    blocks_.Add(fmt::format("{}-{}", name, labels_.size()), column.bytes());
  }
  json.EndObject().EndObject();
  blocks_.Add(fmt::format("profile-{}", labels_.size()), facts.text());
  blocks_.Pack(options_.jobs);
  labels_.push_back(std::move(label));
  auto& function_ids = function_ids_.emplace_back();
  for (size_t id = 0; id < ids.functions().size(); ++id) {
    if (const SourceFunction& function = ids.functions()[id]; IsScripted(function.kind))
      function_ids.try_emplace(KeyOfFunction(function), static_cast<int64_t>(id));
  }
}

void HtmlPage::Write(const Notes& notes, const Diff* diff, Sink& out) {
  StringSink facts;
  JsonWriter json(facts);
  json.BeginObject().Field("withSource", options_.with_source).Key("categories").BeginArray();
  for (size_t i = 0; i < kCategoryNames.size(); ++i) {
    json.BeginObject().Field("name", kCategoryNames[i]);
    json.Field("color", HexOf(kCategoryColors[i])).EndObject();
  }
  json.EndArray().List("profiles", labels_).Key("notes").BeginArray();
  for (Note note : notes.all()) {
    note.file = ShortPath(note.file, options_.working_folder);
    json.Value(Printable(Describe(note)));
  }
  json.EndArray().Key("comparison");
  if (diff != nullptr) {
    WriteComparison(*diff, json);
  } else {
    json.Null();
  }
  json.EndObject();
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
