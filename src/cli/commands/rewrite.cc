
#include "import/v8/rewrite.h"

#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/shared_options.h"
#include "load/recorded_run.h"
#include "os/files/real_files.h"

namespace tickscope::internal {
namespace {

int RunRewrite(Session& session) {
  const Arguments& arguments = session.arguments();
  const TimeRange range = ParseRange(arguments.Value("--range").value_or(","));
  RewriteOptions options{.scan = ScanOptionsFrom(arguments),
                         .strict = arguments.Has("--strict"),
                         .keep_source = !arguments.Has("--no-source"),
                         .compress = arguments.Has("--compress")};
  const std::vector<std::string>& files = session.InputFiles();
  if (options.compress && files.size() > 1) throw UsageError("--compress takes one log at a time");
  session.RefuseToOverwrite(files);
  ReadWhatCanBeRead(files, session.tolerance(), session.notes(), [&](size_t i) {
    const std::string& file = files[i];
    const auto recorded = session.runs().Find(file, session.notes());
    options.range = range.OnClockDelayedBy(recorded ? recorded->log.opened : 0);
    if (file != "-" && RealFiles().Is(file, FileStatus::Kind::kRegular)) {
      RewriteLog([&] { return std::make_unique<Input>(RealFiles(), file); }, options,
                 session.notes(), session.output());
      return;
    }
    Input pipe(RealFiles(), file);  // It cannot be read twice.
    const std::string text = pipe.ReadAll();
    RewriteLog([&] { return std::make_unique<Input>(pipe.name(), text); }, options, session.notes(),
               session.output());
  });
  return 0;
}

}  // namespace

Command RewriteCommand() {
  return {.name = "rewrite",
          .answers = "A smaller log that is safe to share",
          .description =
              "Writes a V8 log again: plain UTF-8, expanded, and without damaged lines. A log "
              "holds all of the program's "
              "source text unless --no-source drops it; names of functions, files and regular "
              "expressions always stay.",
          .options = {{"--output", "FILE",
                       "Write here, whole or not at all, and never over an input", "-o"},
                      {"--range", "A,B", "Keep only this time span, and the code that it needs"},
                      {"--no-source", "", "Drop source text, inline source maps and disassembly"},
                      {"--compress", "", "Write V8's 2009 encoding; only for logs of that era"},
                      {"--strict", "", "Stop at the first damaged record"},
                      {"--jobs", "N", "Threads to use"}},
          .takes_shared_options = false,
          .examples = {{"tickscope rewrite v8.log --no-source -o safe.log", "For a bug report"},
                       {"tickscope rewrite v8.log --range 7s,9s -o stall.log", "Only two seconds"}},
          .run = RunRewrite};
}

}  // namespace tickscope::internal
