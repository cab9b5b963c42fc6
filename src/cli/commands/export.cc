

#include <fmt/format.h>

#include "base/error.h"
#include "base/io/gzip_sink.h"
#include "base/text/strings.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "export/exporters.h"
#include "os/terminal.h"

namespace tickscope::internal {
namespace {

struct ExportFormat {
  std::string_view name;
  std::string_view endings;  // Separated by spaces.
  Detail detail;
  void (*write)(const View&, Sink&, Notes&);
  bool is_always_compressed = false;
};

constexpr ExportFormat kExportFormats[] = {
    {"folded", ".folded .collapsed", Detail::kFunction, ExportFolded},
    {"pprof", ".pprof .pb .prof", Detail::kLine, ExportPprof, true},
    {"cpuprofile", ".cpuprofile", Detail::kLine, ExportCpuprofile},
    {"speedscope", ".speedscope.json .speedscope", Detail::kFunction, ExportSpeedscope},
    {"trace", ".trace.json .trace", Detail::kFunction, ExportTrace},
    {"ndjson", ".ndjson .jsonl", Detail::kLine, ExportNdjson},
};

// The first word of one column of the table, for each format.
std::vector<std::string_view> ListFormats(std::string_view ExportFormat::*column) {
  std::vector<std::string_view> words;
  for (const ExportFormat& format : kExportFormats)
    words.push_back(Split(format.*column, ' ').front());
  return words;
}

const ExportFormat& ChooseFormat(const Arguments& arguments, std::string_view output) {
  const std::vector<std::string_view> names = ListFormats(&ExportFormat::name);
  if (const auto chosen = arguments.Choice("--format", names)) return kExportFormats[*chosen];
  if (output.ends_with(".gz")) output.remove_suffix(3);
  const std::string dotted = "." + std::string(BaseName(output));  // For a plain "trace.json".
  for (const ExportFormat& format : kExportFormats) {
    for (std::string_view ending : Split(format.endings, ' ')) {
      if (dotted.ends_with(ending)) return format;
    }
  }
  throw UsageError("give --format {}, or an -o file that ends in {}", ListChoices(names),
                   ListChoices(ListFormats(&ExportFormat::endings)));
}

int RunExport(Session& session) {
  const std::string output = session.arguments().Value("--output").value_or("-");
  const ExportFormat& format = ChooseFormat(session.arguments(), output);
  const bool compress = format.is_always_compressed || output.ends_with(".gz");
  if (compress && NamesTerminal(output))
    throw Error("the output is binary and is not written to a terminal; give -o FILE, or a pipe");
  const View view = session.LoadView(format.detail);
  if (!compress) {
    format.write(view, session.output(), session.notes());
    return 0;
  }
  const auto gzip = OpenGzipSink(session.output());
  format.write(view, *gzip, session.notes());
  gzip->Close();
  return 0;
}

}  // namespace

Command ExportCommand() {
  static const std::string names =
      fmt::format("{}", fmt::join(ListFormats(&ExportFormat::name), "|"));
  return {.name = "export",
          .answers = "The profile, for other tools",
          .description =
              "Writes every tick that passes the filters in another tool's format. An output whose "
              "name ends in .gz is compressed.",
          .options = {{"--format", names, "By default found from the ending of the output's name"}},
          .examples = {{"tickscope export -o app.cpuprofile", "For DevTools or VS Code"},
                       {"tickscope export -o app.pprof", "For pprof, Pyroscope or Parca"},
                       {"tickscope export --range 7s,9s -o stall.trace.json", "For Perfetto"},
                       {"tickscope export logs/ --format ndjson", "For DuckDB or ClickHouse"}},
          .run = RunExport};
}

}  // namespace tickscope::internal
