#include <unistd.h>

#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/shared_options.h"
#include "formats/jsc/listing.h"
#include "text/bytecode_output.h"

namespace tickscope::internal {
namespace {

// Those of --listing, and NAME.listing beside JavaScriptCore's traces in NAME.json.
ListingsByHash LoadListings(Session& session, const Profile& profile) {
  ListingsByHash listings;
  for (const Thread& thread : profile.threads) {
    if (thread.sampler != SamplerKind::kJavaScriptCore) continue;
    const std::string path = thread.input.substr(0, thread.input.rfind(".json")) + ".listing";
    if (access(path.c_str(), R_OK) != 0) continue;
    session.RefuseToOverwrite({path});
    Input input(path);
    ReadJscListings(input, listings);
  }
  for (const std::string& path : session.arguments().Values("--listing")) {
    session.RefuseToOverwrite({path});
    Input input(path);
    if (ReadJscListings(input, listings) == 0) {
      throw Error(path +
                  ": no bytecode listing of JavaScriptCore's; save what `jsc -d` prints on "
                  "standard error");
    }
  }
  return listings;
}

int RunBytecode(Session& session) {
  const View view = session.LoadView(Detail::kLine);
  const BytecodeReport report = BuildBytecodeReport(view, FilterFrom(session.arguments()),
                                                    LoadListings(session, *view.profile));
  if (session.wants_json()) {
    WriteBytecodeJson(view, report, session.Limit(0), session.output());
  } else {
    WriteBytecodeText(view, report, session.arguments().Count("--limit"), session.output_style(),
                      session.output());
  }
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
