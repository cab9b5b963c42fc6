#include "cli/shared_options.h"
#include "cli/steps/steps.h"
#include "present/results/results.h"

namespace tickscope::internal {

void PrintSummary(Session& session, const View& view, std::string_view inputs, Stream stream) {
  const Summary summary = Summarize(view, session.sources(), session.Limit(8),
                                    ScanOptionsFrom(session.arguments()).jobs);
  const auto write = [&](SourceReader& sources, ResultWriter& out) {
    // On standard error, blank lines set the summary apart from the recorded program's output.
    if (stream == Stream::kError) out.Say("");
    WriteSummary(view, sources, summary, inputs, out);
    if (stream == Stream::kError) out.Say("");
  };
  session.PrintWithSource(view, write, stream);
}

}  // namespace tickscope::internal
