#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "base/text/json_stream.h"
#include "import/common/numbers.h"

// What every file in the Trace Event Format has, whichever kind of samples it holds.

namespace tickscope::internal {

// The events are the root, or lie under "traceEvents".
inline bool IsListOfTraceEvents(const JsonList& list) {
  return list.starts_with_object && (list.path.empty() || list.path == "traceEvents");
}

using TraceThreadId = std::pair<int64_t, int64_t>;  // The ids of a process and of its thread.

inline TraceThreadId ThreadOfTraceEvent(Json event) {
  return {IntegerOrDigits(event["pid"]).value_or(0), IntegerOrDigits(event["tid"]).value_or(0)};
}

class TraceThreadNames {
 public:
  // Returns whether `event` names a thread.
  bool Add(Json event) {
    if (event["name"].Text() != "thread_name" || event["ph"].Text() != "M") return false;
    names_[ThreadOfTraceEvent(event)] = event["args"]["name"].Text();
    return true;
  }

  std::string Of(TraceThreadId thread) const {
    const auto found = names_.find(thread);
    return found == names_.end() ? "" : found->second;
  }

 private:
  std::map<TraceThreadId, std::string> names_;
};

}  // namespace tickscope::internal
