#include "cli/shared_options.h"
#include "cli/steps/steps.h"
#include "os/desktop.h"
#include "os/files/file_sinks.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

std::string DescribeEmbeddedSource(const EmbeddedSource& source) {
  if (source.files == 0) return "it holds no source text";
  const auto kilobytes = static_cast<double>(source.bytes) / 1000;
  const std::string size = kilobytes < 999 ? fmt::format("{:.1f} kB", kilobytes)
                                           : fmt::format("{:.1f} MB", kilobytes / 1000);
  return fmt::format("it holds the source text of {} ({}), which --no-source leaves out",
                     FormatCount(source.files, "file"), size);
}

}  // namespace

HtmlPage StartPage(const Session& session) {
  return HtmlPage({.with_source = !session.arguments().Has("--no-source"),
                   .working_folder = session.output_style().working_folder,
                   .jobs = ScanOptionsFrom(session.arguments()).jobs});
}

void AddToPage(Session& session, const Profile& profile, std::string label, HtmlPage& page) {
  const View view = session.ViewOf(profile, Detail::kLine);
  if (!session.arguments().Has("--no-source")) session.NoteChangedSources(view);
  if (const auto sentences = ExplainBusyPool(MeasureCpuUse(view)); !sentences.empty())
    session.notes().Add("busy-pool", sentences.front() + " " + sentences.back());
  const std::optional<View> allocations =
      label.empty() ? ViewAllocations(session, view) : std::nullopt;
  page.AddProfile(allocations ? "Time" : std::move(label), view, session.sources(),
                  LoadListings(session, profile), allocations ? &*allocations : nullptr);
  if (!allocations || allocations->samples.empty()) return;
  AddToPage(session, *allocations->profile, "Allocated memory", page);
  if (allocations->AnyThread([](const Thread& thread) { return !thread.knows_live_samples; }))
    return;
  if (const Profile* live = LoadHeapSamples(session, view, MeasureChoice::kLive))
    AddToPage(session, *live, "Live memory", page);
}

void DeliverPage(Session& session, HtmlPage& page, const Diff* diff, const std::string& path) {
  const auto out = OpenFileSink(path);
  page.Write(session.notes(), diff, *out);
  out->Close();
  session.notes().Add("wrote-page", fmt::format("wrote {}; {}", path == "-" ? "the page" : path,
                                                DescribeEmbeddedSource(page.source())));
  if (session.arguments().Has("--open")) OpenInBrowser(path, session.notes());
}

}  // namespace tickscope::internal
