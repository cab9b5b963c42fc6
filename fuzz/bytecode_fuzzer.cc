// Sampler logs, V8's disassembly and JavaScriptCore's traces, through to the bytecode report. What
// follows a form feed is a listing of JavaScriptCore's.

#include <cstdint>

#include "base/error.h"
#include "base/text/strings.h"
#include "import/jsc/listing.h"
#include "load/load.h"
#include "model/build/merge.h"
#include "present/results/results.h"
#include "record/engines/listing_filter.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

void ReportOnBytecode(std::string_view data) {
  Input input("fuzz", TakeUntil(data, '\f'));
  JscListingRecogniser recogniser;
  for (std::string_view line : Split(data, '\n')) recogniser.Diverts(line);
  Input listing("listing", data);
  ListingsByHash listings;
  ReadJscListings(listing, listings);

  Notes notes;
  ProfileMerger merger;
  ReadInput(input, {}, notes, [&](Profile part) { merger.Add(std::move(part)); });
  const Profile profile = std::move(merger).Finish();
  const auto sources = std::make_shared<SourceReader>(profile);
  const View view = BuildView(profile, {}, Detail::kLine, notes, sources);
  const BytecodeReport report = BuildBytecodeReport(view, *sources, listings);
  StringSink out;
  for (const bool is_json : {false, true})
    WriteResult({is_json}, out,
                [&](ResultWriter& to) { WriteBytecode(view, *sources, report, to); });
}

}  // namespace
}  // namespace tickscope::internal

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    tickscope::internal::ReportOnBytecode({reinterpret_cast<const char*>(data), size});
  } catch (const tickscope::internal::Error&) {
  }
  return 0;
}
