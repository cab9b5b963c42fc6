#include "cli/require_times.h"

#include <algorithm>

#include "base/error.h"

namespace tickscope::internal {

void RequireTimes(const View& view, Notes& notes) {
  const auto& threads = view.profile->threads;
  const bool some_have_times = std::any_of(view.threads.begin(), view.threads.end(),
                                           [&](ThreadId id) { return threads[id].has_times; });
  for (ThreadId id : view.threads) {
    if (threads[id].has_times || threads[id].samples.empty()) continue;
    if (!some_have_times) {
      throw Error(threads[id].input +
                  ": its samples have no times, so nothing says when they happened; `tickscope "
                  "top`, `tree` and `flame` need none");
    }
    notes.Add("no-times", "left out, because its samples have no times", {threads[id].input});
  }
}

}  // namespace tickscope::internal
