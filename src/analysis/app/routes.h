#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

// The line of the app at which a route's requests do most of their waiting.
struct RouteWait {
  SourcePlace place;
  uint32_t in_a_row = 0;  // At this line, in a usual request.
};

// What the requests of one route took. Times are summed over them, but for the percentiles.
struct RouteTimes {
  std::string_view route;
  uint64_t requests = 0;
  Micros p50 = 0;
  Micros p99 = 0;
  Micros busy = 0;
  Micros waiting = 0;  // The rest of their latency.
  Micros idle = 0;     // The part of `waiting` in which the thread had nothing else to do.
  ViewFunctionId hottest = kNo<ViewFunctionId>;  // The function with the most own time.
  Weight hottest_own;

  // The median of the traced requests. Absent if none was traced.
  std::optional<uint32_t> waits_in_a_row;
  bool may_wait_more = false;  // A trace was cut short.
  std::optional<RouteWait> wait;

  // Whether its requests spend most of their time, and at least a millisecond each, on waiting.
  bool mostly_waits() const {
    return waiting > 2 * busy && waiting >= 1000 * static_cast<Micros>(requests);
  }
};

// A line of the app that gives work to libuv's thread pool.
struct PoolCaller {
  SourcePlace place;
  std::string_view work;  // Node's name for it, such as "PBKDF2REQUEST".
  std::string_view route;
  Micros waited = 0;  // By all the route's requests, estimated from the traced ones.

  // Such work mostly waits for the system, and fills the pool far less than it suffers from it.
  bool is_file_work() const { return work.starts_with("FS") || work.starts_with("FILE"); }
};

struct RouteReport {
  std::vector<RouteTimes> routes;        // Largest sum of latencies first.
  std::vector<PoolCaller> pool_callers;  // The likeliest cause of a full pool first.
  uint64_t unfinished = 0;
};

// Sums up the requests that end in the view's range and belong to its routes. Returns nothing if
// no thread of the view followed its requests.
std::optional<RouteReport> MeasureRoutes(const View& view, SourceReader& sources);

}  // namespace tickscope::internal
