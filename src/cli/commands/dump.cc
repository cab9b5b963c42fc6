#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/steps/steps.h"
#include "present/results/results.h"
#include "record/attach/node_process.h"
#include "record/outside/stack_dump.h"

namespace tickscope::internal {
namespace {

int RunDump(Session& session) {
  const std::vector<int64_t> process_ids = ProcessIdsFrom(session.arguments());
  if (process_ids.size() > 1) throw UsageError("give one process id");
  session.filter();
  RequireProcess(process_ids.front());
  const Profile profile = DumpStacks(process_ids.front());
  const View view = session.ViewOf(profile, Detail::kLine);
  session.PrintWithSource(
      view, [&](SourceReader& sources, ResultWriter& out) { WriteDump(view, sources, out); });
  session.ForgetProfiles();
  return 0;
}

std::vector<Option> DumpOptions() {
  std::vector<Option> options;
  for (const Option& shared : SharedOptions()) {
    for (const std::string_view name :
         {"--json", "--limit", "--output", "--source-map", "--no-source-maps", "--path-map"}) {
      if (shared.name == name) options.push_back(shared);
    }
  }
  return options;
}

}  // namespace

Command DumpCommand() {
  return {
      .name = "dump",
      .answers = "Where is a running Node process right now?",
      .operands = "PID",
      .description =
          "Prints the stack of each JavaScript thread, with the line that each function is on. It "
          "works when the process hangs in a loop, a regular expression or a blocking call.",
      .options = DumpOptions(),
      .takes_shared_options = false,
      .examples = {{"tickscope dump 4242", "Why does it not answer?"}},
      .run = RunDump};
}

}  // namespace tickscope::internal
