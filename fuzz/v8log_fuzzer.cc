// The log scanner and replay, through to the outputs. Also checks that chunks change nothing.

#include <cstdint>
#include <cstdlib>

#include "analysis/calls/top.h"
#include "base/error.h"
#include "import/v8/import.h"
#include "import/v8/rewrite.h"
#include "model/build/merge.h"
#include "present/results/results.h"
#include "v8_report/reports.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

std::string Outputs(std::string_view log, size_t chunk_bytes) {
  Input input("fuzz", log);
  Notes notes;
  ProfileMerger merger;
  ImportV8Log(input, {.scan = {1, chunk_bytes}}, notes,
              [&](Profile part) { merger.Add(std::move(part)); });
  const Profile profile = std::move(merger).Finish();
  StringSink out;
  const ReportTicks ticks = SelectReportTicks(profile, {}, notes);
  WriteTickReport(profile, ticks, {}, out);
  WriteClassicReport(profile, ticks, {.separate_ic = false}, out);
  const View view = BuildView(profile, {}, Detail::kTier, notes);
  const TopTable top = BuildTop(view, Grouping::kTier, TopOrder::kSelf);
  WriteResult({.limit = 0}, out, [&](ResultWriter& to) { WriteTop(view, top, to); });
  for (const Note& note : notes.all()) out.Write(Describe(note));
  return out.text();
}

void FuzzLog(std::string_view log) {
  if (log.find("alias,") != std::string_view::npos) return;  // The decompressor has its own target.
  if (Outputs(log, 1 << 16) != Outputs(log, 1 + log.size() % 97)) std::abort();
  Notes notes;
  StringSink out;
  RewriteLog([&] { return std::make_unique<Input>("fuzz", log); },
             {.range = {2, 5000}, .keep_source = false}, notes, out);
}

}  // namespace

}  // namespace tickscope::internal

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    tickscope::internal::FuzzLog({reinterpret_cast<const char*>(data), size});
  } catch (const tickscope::internal::Error&) {  // A refusal is a right answer.
  }
  return 0;
}
