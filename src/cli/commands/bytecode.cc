#include "cli/commands/commands.h"
#include "cli/steps/steps.h"

namespace tickscope::internal {
namespace {

int RunBytecode(Session& session) {
  session.filter();  // Wrong usage is reported before anything is read.
  const Profile& profile = session.Load(session.InputFiles(), {.uses_exact_stacks = false});
  PrintBytecodeReport(session, session.ViewOf(profile, Detail::kLine), Stream::kOutput);
  return 0;
}

}  // namespace

Command BytecodeCommand() {
  return {.name = "bytecode",
          .answers = "Which blocks, instructions and opcodes are hot?",
          .description =
              "Ranks blocks of bytecode, lists the ten hottest by instruction and by line, and "
              "ranks opcodes. Reads V8's logs, JavaScriptCore's traces and the logs of the "
              "embeddable sampler, and says which figures the engine cannot give.",
          .options = {{"--listing", "FILE",
                       "JavaScriptCore's bytecode, from jsc -d or jsc -p; may be repeated"}},
          .examples = {{"tickscope run --bytecode -- node --jitless app.js",
                        "Record with listings, then report"},
                       {"tickscope bytecode duktape.log", "A log of tickscope-duk"},
                       {"tickscope bytecode traces.json --listing dump.txt",
                        "JavaScriptCore's traces and its listing"}},
          .run = RunBytecode};
}

}  // namespace tickscope::internal
