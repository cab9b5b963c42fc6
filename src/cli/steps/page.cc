#include "base/text/strings.h"
#include "cli/shared_options.h"
#include "cli/steps/steps.h"
#include "os/desktop.h"
#include "os/files/file_sinks.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

std::string DescribeEmbeddedSource(const EmbeddedSource& source) {
  if (source.files.empty()) return "it holds no source text";
  const auto kilobytes = static_cast<double>(source.bytes) / 1000;
  const std::string size = kilobytes < 999 ? fmt::format("{:.1f} kB", kilobytes)
                                           : fmt::format("{:.1f} MB", kilobytes / 1000);
  return fmt::format("it holds the source text of {} ({}), which --no-source leaves out",
                     FormatCount(source.files.size(), "file"), size);
}

}  // namespace

HtmlPage StartPage(const Session& session) {
  return HtmlPage({.with_source = !session.arguments().Has("--no-source"),
                   .working_folder = session.output_style().working_folder,
                   .filter = std::string(Trim(FilterOptionsOf(session.arguments()))),
                   .jobs = ScanOptionsFrom(session.arguments()).jobs});
}

void AddToPage(Session& session, const View& view, const PageEntry& entry, HtmlPage& page) {
  page.AddProfile(view, session.sources(), LoadListings(session, *view.profile), entry);
}

void NoteWhatPageShows(Session& session, const View& view) {
  if (!session.arguments().Has("--no-source")) session.NoteChangedSources(view);
  if (const auto sentences = ExplainBusyPool(MeasureCpuUse(view)); !sentences.empty())
    session.notes().Add("busy-pool", sentences.front() + " " + sentences.back());
}

void AddRunToPage(Session& session, const Profile& profile, HtmlPage& page) {
  const View view = session.ViewOf(profile, Detail::kLine);
  NoteWhatPageShows(session, view);
  const std::optional<View> allocations = ViewAllocations(session, view);
  AddToPage(session, view, {.allocations = allocations ? &*allocations : nullptr}, page);
  if (!allocations || allocations->samples.empty()) return;
  const auto add_heap = [&](const Profile& heap, PageRole role) {
    AddToPage(session, session.QuietViewOf(heap, allocations->filter, Detail::kLine), {role}, page);
  };
  add_heap(*allocations->profile, PageRole::kAllocated);
  if (allocations->AnyThread([](const Thread& thread) { return !thread.knows_live_samples; }))
    return;
  if (const Profile* live = LoadHeapSamples(session, view, MeasureChoice::kLive))
    add_heap(*live, PageRole::kLive);
}

void DeliverPage(Session& session, HtmlPage& page, std::span<const PageComparison> comparisons,
                 const std::string& path) {
  const auto out = OpenFileSink(path);
  page.Write(session.notes(), comparisons, *out);
  out->Close();
  session.notes().Add("wrote-page", fmt::format("wrote {}; {}", path == "-" ? "the page" : path,
                                                DescribeEmbeddedSource(page.source())));
  if (session.arguments().Has("--open")) OpenInBrowser(path, session.notes());
}

}  // namespace tickscope::internal
