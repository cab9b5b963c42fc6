#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/ids.h"

// The HTTP requests that one thread served, as `tickscope run --requests` records them.

namespace tickscope::internal {

// Sample::route has room for this many routes in one thread.
inline constexpr size_t kMostRoutes = 8191;

// One HTTP request, from the arrival of its head until its response was complete or abandoned.
struct Request {
  uint32_t route = 0;  // An index into RequestLog::routes.
  Micros start = 0;
  Micros end = 0;
  Micros busy = 0;  // The time in which its callbacks ran.
};

// A line of the app at which one request waited.
struct WaitSite {
  FrameId frame{};
  uint32_t depth = 0;     // The fewest frames of the app that were on the stack there.
  uint32_t in_a_row = 0;  // Waits that overlap count once, here and in `waited`.
  Micros waited = 0;
  std::string pool_work;  // Node's name for the work that the line gave to libuv's pool, if any.
  Micros waited_for_pool = 0;
};

// The waits of one request. Only a few requests of each route are traced.
struct WaitTrace {
  Request request;
  uint32_t in_a_row = 0;
  bool is_cut = false;  // The recorder gave up, so there may have been more.
  std::vector<WaitSite> sites;
};

struct RequestLog {
  std::vector<std::string> routes;  // "GET /orders/:id"
  std::vector<Request> requests;    // In order of their ends.
  std::vector<WaitTrace> traces;
  uint64_t unfinished = 0;  // Requests that were still open at the end, and so have no route.
  // Ticks were matched to requests by the times at which they were taken. Otherwise only the later
  // times at which V8 logged them are known.
  bool has_exact_ticks = false;
};

}  // namespace tickscope::internal
