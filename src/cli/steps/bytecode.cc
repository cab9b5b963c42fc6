#include "base/error.h"
#include "base/text/strings.h"
#include "cli/steps/steps.h"
#include "import/jsc/listing.h"
#include "os/files/real_files.h"
#include "present/results/results.h"

namespace tickscope::internal {

ListingsByHash LoadListings(Session& session, const Profile& profile) {
  ListingsByHash listings;
  for (const Thread& thread : profile.threads) {
    if (thread.sampler != SamplerKind::kJavaScriptCore) continue;
    const std::string_view name = BaseName(thread.input);
    const std::string path =
        fmt::format("{}bytecode-{}.txt", thread.input.substr(0, thread.input.size() - name.size()),
                    name.substr(0, name.rfind(".json")));
    if (RealFiles().ReadStart(path, 1).empty()) continue;  // Missing or unreadable.
    session.RefuseToOverwrite({path});
    Input input(RealFiles(), path);
    ReadJscListings(input, listings);
  }
  for (const std::string& path : session.arguments().Values("--listing")) {
    session.RefuseToOverwrite({path});
    Input input(RealFiles(), path);
    if (ReadJscListings(input, listings) == 0) {
      throw Error(path +
                  ": no bytecode listing of JavaScriptCore's; save what `jsc -d` prints on "
                  "standard error");
    }
  }
  return listings;
}

void PrintBytecodeReport(Session& session, const View& view, Stream stream) {
  const BytecodeReport report =
      BuildBytecodeReport(view, session.sources(), LoadListings(session, *view.profile));
  session.PrintWithSource(
      view,
      [&](SourceReader& sources, ResultWriter& out) { WriteBytecode(view, sources, report, out); },
      stream);
}

}  // namespace tickscope::internal
