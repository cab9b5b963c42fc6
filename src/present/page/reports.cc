#include "present/page/reports.h"

#include <map>

#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/tables/table_collector.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

// Writes a result as an array of the type ReportBlock.
class PageReportWriter final : public TableCollector {
 public:
  using FileIds = std::map<std::string, size_t>;

  PageReportWriter(const ResultOptions& options, const FileIds& files, JsonWriter& json)
      : TableCollector(options), files_(files), json_(json) {}

  void Line(const std::vector<Phrase>& phrases) override { Heading("", phrases); }

  void Heading(std::string_view title, const std::vector<Phrase>& details) override {
    std::string text;
    for (const Phrase& phrase : details) text += Printable(phrase.text);
    if (title.empty() && Trim(text).empty()) return;
    json_.BeginObject().Field("title", Printable(title)).Field("text", Trim(text));
    json_.Field("isWarning", !details.empty() && details[0].ink == Ink::kWarning).EndObject();
  }

 private:
  void WriteTable(const TableOptions& options, ShownTable table,
                  const std::string& footer) override {
    if (table.rows.empty()) return;
    json_.BeginObject().Field("title", options.title).Key("columns").BeginArray();
    for (size_t i = 0; i < table.titles.size(); ++i) {
      json_.BeginObject().Field("title", table.titles[i]);
      json_.Field("isNumber", table.layouts[i] == cell::Layout::kNumber).EndObject();
    }
    json_.EndArray().Key("rows").BeginArray();
    for (const std::vector<ShownCell>& row : table.rows) {
      json_.BeginArray();
      for (const ShownCell& shown : row) WriteCell(shown);
      json_.EndArray();
    }
    json_.EndArray().Field("text", Trim(fmt::format("{} {}", options.legend, footer))).EndObject();
  }

  void WriteCell(const ShownCell& shown) {
    constexpr size_t kWidestCell = 300;
    json_.BeginObject().Field("text", ClipEnd(shown.text, kWidestCell));
    if (shown.ink == Ink::kDim) json_.Field("isDim", true);
    if (const auto file = files_.find(PathOrUrl(shown.file)); file != files_.end())
      json_.Field("file", file->second).Field("line", shown.line);
    json_.EndObject();
  }

  const FileIds& files_;
  JsonWriter& json_;
};

}  // namespace

void WritePageReports(const View& view, SourceReader& sources, const AppFindings& found,
                      const HtmlOptions& page, const PageIds& ids, JsonWriter& json) {
  constexpr size_t kMostRows = 500;
  PageReportWriter::FileIds files;
  for (size_t id = 1; id < ids.files().size(); ++id) {
    if (ids.files()[id].has_script) files.try_emplace(PathOrUrl(ids.files()[id].path), id);
  }
  const ResultOptions options{
      .limit = kMostRows,
      .style = {.width = TextStyle::kUnlimited, .working_folder = page.working_folder},
      .quotes_source = page.with_source};
  const auto write = [&](std::string_view name, const Result& describe) {
    PageReportWriter out(options, files, json.Key(name).BeginArray());
    describe(out.Begin(view));
    json.EndArray();
  };
  json.Key("reports").BeginObject();
  write("lead", [&](ResultWriter& out) { WriteAppLines(view, sources, found.lines, out); });
  write("findings", [&](ResultWriter& out) { WriteAppFindings(view, sources, found, out); });
  if (const auto& routes = found.routes) {
    write("waits", [&](ResultWriter& out) { WriteWhyRoutesWait(sources, *routes, out); });
    write("pool", [&](ResultWriter& out) {
      WritePoolCallers(sources, *routes, "Lines that give work to the thread pool", out);
    });
  }
  if (const auto& memory = found.memory)
    write("growth", [&](ResultWriter& out) { WriteHeapGrowth(*memory, out); });
  if (const auto& imports = found.imports; imports && !imports->modules.empty())
    write("imports", [&](ResultWriter& out) { WriteImports(view, *imports, out); });
  json.EndObject();
}

}  // namespace tickscope::internal
