#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/notes.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// A stretch of time in which the thread worked for one route.
struct RouteWork {
  Micros start = 0;
  Micros end = 0;
  uint32_t route = 0;
};

// The contents of a requests file, which record/preload/requests.cjs writes for one thread of Node.
// It is a stored format: see docs/requests.md. Times count from the thread's LoopMark.
struct RequestsFile {
  std::optional<Micros> zero;  // When the file's clock was 0, on the system's monotonic clock.
  RequestLog log;
  std::vector<RouteWork> work;  // In order of time.
};

// The name of the requests file that belongs to a loop mark.
std::string RequestsFileName(const LoopMark& mark);

// Adds the frames of the wait sites to `builder`. Returns nothing if the text lacks the format's
// header. Throws Error for a newer version.
std::optional<RequestsFile> ParseRequestsFile(std::string_view text, const std::string& path,
                                              ProfileBuilder& builder, Notes& notes);

}  // namespace tickscope::internal
