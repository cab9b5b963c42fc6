#include "base/error.h"
#include "cli/steps/steps.h"

namespace tickscope::internal {

void RequireTimes(const View& view, Notes& notes) {
  const bool some_have_times =
      view.AnyThread([](const Thread& thread) { return thread.has_times; });
  for (const ViewThread& thread : view.threads) {
    if (thread.row->has_times || thread.row->samples.empty()) continue;
    if (!some_have_times) {
      throw Error(thread.row->input +
                  ": its samples have no times, so nothing says when they happened; `tickscope "
                  "top`, `tree` and `flame` need none");
    }
    notes.Add("no-times", "left out, because its samples have no times", {thread.row->input});
  }
}

}  // namespace tickscope::internal
