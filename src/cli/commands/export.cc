
#include <array>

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

constexpr std::array<ExportFormat, 6> kExportFormats = {{
    {"folded", ".folded .collapsed", Detail::kFunction, ExportFolded},
    {"pprof", ".pprof .pb .prof", Detail::kLine, ExportPprof, true},
    {"cpuprofile", ".cpuprofile", Detail::kLine, ExportCpuprofile},
    {"speedscope", ".speedscope.json .speedscope", Detail::kFunction, ExportSpeedscope},
    {"trace", ".trace.json .trace", Detail::kFunction, ExportTrace},
    {"ndjson", ".ndjson .jsonl", Detail::kLine, ExportNdjson},
}};

const ExportFormat& ChooseFormat(const Arguments& arguments, std::string_view output) {
  std::vector<std::string_view> names;
  names.reserve(kExportFormats.size());
  for (const ExportFormat& format : kExportFormats) names.push_back(format.name);
  if (const auto chosen = arguments.Choice("--format", names)) return kExportFormats[*chosen];
  if (output.ends_with(".gz")) output.remove_suffix(3);
  const std::string dotted = "." + std::string(BaseName(output));  // For a plain "trace.json".
  for (const ExportFormat& format : kExportFormats) {
    for (std::string_view ending : Split(format.endings, ' ')) {
      if (dotted.ends_with(ending)) return format;
    }
  }
  throw UsageError("give --format " + ListChoices(names) +
                   ", or an -o file that ends in .folded, .pprof, .cpuprofile, .speedscope.json, "
                   ".trace.json or .ndjson");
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
  return {.name = "export",
          .answers = "The profile, for other tools",
          .description =
              "Writes every tick that passes the filters in another tool's format. An output whose "
              "name ends in .gz is compressed.",
          .options = {{"--format", "folded|pprof|cpuprofile|speedscope|trace|ndjson",
                       "By default found from the ending of the output's name"}},
          .examples = {{"tickscope export -o app.cpuprofile", "For DevTools or VS Code"},
                       {"tickscope export -o app.pprof", "For pprof, Pyroscope or Parca"},
                       {"tickscope export --range 7s,9s -o stall.trace.json", "For Perfetto"},
                       {"tickscope export logs/ --format ndjson", "For DuckDB or ClickHouse"}},
          .run = RunExport};
}

}  // namespace tickscope::internal
