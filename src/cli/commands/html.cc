#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/steps/steps.h"
#include "os/files/file_sinks.h"
#include "os/files/real_files.h"
#include "present/tables/json_output.h"

namespace tickscope::internal {
namespace {

// Without -o, the only file that may be overwritten is an earlier page. An input is never one.
bool MayHoldNewPage(const std::string& path) {
  if (IsSymbolicLink(path)) return false;
  return !RealFiles().Status(path) || IsHtmlPage(RealFiles().ReadStart(path, 1000));
}

std::string DefaultPagePath() {
  std::string path = "tickscope.html";
  for (int number = 2; !MayHoldNewPage(path); ++number)
    path = fmt::format("tickscope-{}.html", number);
  return path;
}

void PrintPageJson(const std::string& path, const EmbeddedSource& source) {
  const auto out = OpenFileSink("-");
  JsonOutput json(*out);
  json.Field("output", path).Field("source_files", source.files.size());
  json.End();
  out->Close();
}

int RunHtml(Session& session) {
  const Arguments& arguments = session.arguments();
  const std::string path = arguments.Value("--output").value_or(DefaultPagePath());
  if (path == "-" && (arguments.Has("--open") || session.wants_json()))
    throw UsageError("--open and --json need the page in a file; leave out -o, or name one");
  session.filter();  // Wrong usage is reported before anything is read.
  HtmlPage page = StartPage(session);
  AddRunToPage(session, session.Load(session.InputFiles()), page);
  DeliverPage(session, page, {}, path);
  if (session.wants_json()) PrintPageJson(path, page.source());
  return 0;
}

}  // namespace

Command HtmlCommand() {
  return {
      .name = "html",
      .answers = "All of it, in one offline page",
      .description =
          "Writes one file with the findings, a timeline, flame graphs, tables, source and "
          "bytecode. It needs no network and no server. It holds the source text of the sampled "
          "files unless --no-source is given.",
      .options = {{"--output", "FILE", "Write here; by default tickscope.html", "-o"},
                  {"--open", "", "Show the page in a browser: $BROWSER, or the desktop's"},
                  {"--no-source", "", "Leave source text out"},
                  {"--listing", "FILE", "JavaScriptCore's bytecode, as for `tickscope bytecode`"}},
      .examples = {{"tickscope html --open", "Explore the newest run"},
                   {"tickscope html v8.log --no-source -o bug.html", "For a public bug report"}},
      .run = RunHtml};
}

}  // namespace tickscope::internal
