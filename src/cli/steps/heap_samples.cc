#include "base/error.h"
#include "base/lists.h"
#include "cli/shared_options.h"
#include "cli/steps/steps.h"
#include "load/chosen_measure.h"
#include "view/build_view.h"

namespace tickscope::internal {

const Profile* LoadHeapSamples(Session& session, const View& view, MeasureChoice measure) {
  const Filter& filter = view.filter;
  if (!view.measure.is_time() || !filter.range.is_everything() || !filter.threads.empty() ||
      filter.states.any() || !filter.routes.empty())
    return nullptr;
  std::vector<std::string> logs;
  for (const ViewThread& thread : view.threads) {
    if (thread.row->process != nullptr) logs.push_back(thread.row->input);
  }
  const std::vector<std::string> files = HeapFilesFor(session.runs(), logs, session.notes());
  if (files.empty()) return nullptr;
  try {
    return &session.Load(files, {.measure = measure});
  } catch (const Error& error) {
    session.notes().Add("heap-unread", error.what());
    return nullptr;
  }
}

std::optional<View> ViewAllocations(Session& session, const View& view) {
  const Profile* heap = LoadHeapSamples(session, view, MeasureChoice::kAllocated);
  if (heap == nullptr) return std::nullopt;
  Filter filter = view.filter;
  filter.process_ids.clear();  // Only the selected processes' samples were read.
  Notes unheard;               // A pattern that matches only in the time is no mistake.
  View allocations =
      BuildView(*heap, filter, Detail::kFunction, unheard,
                std::make_shared<SourceReader>(*heap, SourceOptionsFrom(session.arguments())));
  if (const Note* caveat = unheard.Find("inlined-allocations");
      caveat != nullptr && session.notes().Find(caveat->kind) == nullptr)
    session.notes().Add(caveat->kind, caveat->text);
  return allocations;
}

}  // namespace tickscope::internal
