#include "base/text/strings.h"
#include "cli/shared_options.h"
#include "cli/steps/steps.h"
#include "present/results/results.h"

namespace tickscope::internal {

void PrintSummary(Session& session, const View& view, std::string_view inputs, Stream stream) {
  const std::optional<View> allocations = ViewAllocations(session, view);
  const std::string words = std::string(inputs) + SelectingOptionsOf(session.arguments());
  const Summary summary =
      Summarize(view, session.sources(), session.Limit(8),
                ScanOptionsFrom(session.arguments()).jobs, allocations ? &*allocations : nullptr);
  const auto write = [&](SourceReader& sources, ResultWriter& out) {
    // On standard error, blank lines set the summary apart from the recorded program's output.
    if (stream == Stream::kError) out.Say("");
    WriteSummary(view, sources, summary, Trim(words), out);
    if (stream == Stream::kError) out.Say("");
  };
  session.PrintWithSource(view, write, stream);
}

}  // namespace tickscope::internal
