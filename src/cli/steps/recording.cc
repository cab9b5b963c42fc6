#include "base/error.h"
#include "base/text/strings.h"
#include "cli/steps/steps.h"
#include "cli/terminal.h"
#include "load/find_inputs.h"

namespace tickscope::internal {

Micros IntervalFrom(const Arguments& arguments) {
  const Micros interval = arguments.Duration("--interval").value_or(RecordOptions().interval_us);
  if (interval < 10 || interval > 1'000'000)
    RejectValue("--interval", arguments.Value("--interval").value_or(""), "10us to 1s");
  return interval;
}

std::optional<Micros> DurationFrom(const Arguments& arguments) {
  const std::optional<Micros> duration = arguments.Duration("--duration");
  if (duration && *duration <= 0)
    RejectValue("--duration", arguments.Value("--duration").value_or(""),
                "a time above 0, such as 30s");
  return duration;
}

std::vector<int64_t> ProcessIdsFrom(const Arguments& arguments) {
  std::vector<int64_t> process_ids;
  for (const std::string& operand : arguments.Operands()) {
    const std::optional<int64_t> id = ParseInteger(operand);
    if (!id || *id < 1 || *id > INT32_MAX)
      throw UsageError("'{}' is not a process id; `pgrep -a node` lists Node's", operand);
    process_ids.push_back(*id);
  }
  if (process_ids.empty()) throw UsageError("no process id; `pgrep -a node` lists Node's");
  return process_ids;
}

void SummarizeRun(Session& session, const std::string& folder, Stream stream) {
  session.TakeOutputForFolder();
  const Profile& profile = session.Load(ExpandFolders(session.runs(), {folder}, session.notes()));
  if (session.arguments().Has("--html")) {
    HtmlPage page = StartPage(session);
    AddRunToPage(session, profile, page);
    DeliverPage(session, page, {}, PathIn(folder, "tickscope.html"));
  }
  if (session.arguments().Has("--bytecode"))
    return PrintBytecodeReport(session, session.ViewOf(profile, Detail::kLine), stream);
  // Without --output the run is the newest in the working folder, which commands read by default.
  const std::string inputs = session.arguments().Has("--output") ? AsTyped(folder) : "";
  PrintSummary(session, session.ViewOf(profile, Detail::kFunction), inputs, stream);
}

}  // namespace tickscope::internal
