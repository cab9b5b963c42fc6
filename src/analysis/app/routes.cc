#include "analysis/app/routes.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/lists.h"
#include "view/sum.h"

namespace tickscope::internal {
namespace {

// All that is known of one route, from every thread.
struct RouteEvidence {
  RouteTimes times;
  std::vector<Micros> latencies;
  std::vector<const WaitTrace*> traces;
  std::map<ViewFunctionId, Weight> own;
};

// Tells for how long a thread had been idle by any time.
class IdleClock {
 public:
  explicit IdleClock(const Thread& thread) {
    Micros sum = 0;
    for (const Gap& gap : thread.gaps) {
      if (gap.kind == Gap::Kind::kIdle) waits_.emplace_back(gap, sum += gap.length());
    }
  }

  Micros At(Micros time) const {
    const auto after = std::partition_point(
        waits_.begin(), waits_.end(), [&](const auto& wait) { return wait.first.start < time; });
    return after == waits_.begin()
               ? 0
               : after[-1].second - std::max<Micros>(0, after[-1].first.end - time);
  }

 private:
  std::vector<std::pair<Gap, Micros>> waits_;  // Each with the idle time at its end.
};

void GatherRoutes(const View& view, const ViewThread& thread, const RequestLog& log,
                  std::map<std::string_view, RouteEvidence>& routes) {
  std::vector<RouteEvidence*> by_index;
  by_index.reserve(log.routes.size());
  for (const std::string& name : log.routes) by_index.push_back(&routes[name]);
  const IdleClock idle(*thread.row);
  for (const Request& request : log.requests) {
    if (!view.Selects(thread, request)) continue;
    RouteEvidence& route = *by_index[request.route];
    const Micros waiting = route.latencies.emplace_back(request.end - request.start) - request.busy;
    route.times.busy += request.busy;
    route.times.waiting += waiting;
    route.times.idle +=
        std::clamp<Micros>(idle.At(request.end) - idle.At(request.start), 0, waiting);
  }
  for (const WaitTrace& trace : log.traces) {
    if (view.Selects(thread, trace.request))
      by_index[trace.request.route]->traces.push_back(&trace);
  }
  for (const ViewSample& sample : thread.samples) {
    const ViewFunctionId owner = view.OwnerFunctionOf(sample.path);
    if (sample.row->route != 0 && sample.amount() > 0 && owner != kNo<ViewFunctionId>)
      by_index[sample.row->route - 1]->own[owner] += sample.weight();
  }
}

// The smallest value that `percent` of them do not exceed. There must be at least one.
template <typename Value>
Value Percentile(std::vector<Value>& values, size_t percent) {
  const auto at = values.begin() + static_cast<ptrdiff_t>((values.size() * percent + 99) / 100 - 1);
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

// One line's waits in all the traced requests of a route.
struct LineWaits {
  SourcePlace place;
  uint32_t depth = UINT32_MAX;
  std::vector<uint32_t> counts;
  uint32_t in_a_row = 0;
  Micros waited = 0;
  std::string_view pool_work;
  Micros waited_for_pool = 0;
};

std::vector<LineWaits> SumWaitsByLine(const RouteEvidence& route, SourceReader& sources) {
  const Profile& profile = sources.profile();
  std::map<std::pair<std::string_view, uint32_t>, LineWaits> by_line;
  for (const WaitTrace* trace : route.traces) {
    for (const WaitSite& site : trace->sites) {
      const Frame& frame = profile.frames[site.frame];
      const SourcePlace place =
          sources.PlaceOfPosition(profile.code[frame.code].function, frame.line, frame.column);
      LineWaits& line = by_line[{place.file, place.line}];
      line.place = place;
      line.depth = std::min(line.depth, site.depth);
      line.counts.push_back(site.in_a_row);
      line.waited += site.waited;
      line.waited_for_pool += site.waited_for_pool;
      if (!site.pool_work.empty()) line.pool_work = site.pool_work;
    }
  }
  std::vector<LineWaits> lines;
  for (auto& [key, line] : by_line) {
    line.in_a_row = Percentile(line.counts, 50);
    lines.push_back(std::move(line));
  }
  return lines;
}

// A handler, the loop that it awaits and the helper that the loop calls all wait about equally
// long. Of those, the loop is the one to change: it is the outermost line that waits many times.
// If none does, the innermost line says most, and its wait is the shortest.
std::optional<RouteWait> MainWait(std::vector<LineWaits> lines) {
  Micros longest = 0;
  for (const LineWaits& line : lines) longest = std::max(longest, line.waited);
  std::erase_if(lines, [&](const LineWaits& line) { return line.waited < longest / 10 * 7; });
  uint64_t most = 0;
  for (const LineWaits& line : lines) most = std::max<uint64_t>(most, line.in_a_row);
  std::erase_if(lines,
                [&](const LineWaits& line) { return 10 * uint64_t{line.in_a_row} < 8 * most; });
  SortBy(lines, [&](const LineWaits& line) {
    return most > 1 ? std::pair(line.depth, -line.waited) : std::pair(0U, line.waited);
  });
  if (lines.empty()) return std::nullopt;
  return RouteWait{lines.front().place, lines.front().in_a_row};
}

void AddWaits(const RouteEvidence& route, SourceReader& sources, RouteTimes& times,
              std::vector<PoolCaller>& pool_callers) {
  if (route.traces.empty()) return;
  std::vector<uint32_t> counts;
  for (const WaitTrace* trace : route.traces) {
    counts.push_back(trace->in_a_row);
    times.may_wait_more |= trace->is_cut;
  }
  times.waits_in_a_row = Percentile(counts, 50);
  const std::vector<LineWaits> lines = SumWaitsByLine(route, sources);
  times.wait = MainWait(lines);
  double traced_waiting = 1;
  for (const WaitTrace* trace : route.traces)
    traced_waiting +=
        static_cast<double>(trace->request.end - trace->request.start - trace->request.busy);
  for (const LineWaits& line : lines) {
    if (line.pool_work.empty()) continue;
    const double share = std::min(1.0, static_cast<double>(line.waited_for_pool) / traced_waiting);
    pool_callers.push_back({line.place, line.pool_work, times.route,
                            static_cast<Micros>(share * static_cast<double>(times.waiting))});
  }
}

}  // namespace

std::optional<RouteReport> MeasureRoutes(const View& view, SourceReader& sources) {
  if (!view.AnyThread([](const Thread& thread) { return thread.request_log.has_value(); }))
    return std::nullopt;
  RouteReport report;
  std::map<std::string_view, RouteEvidence> routes;
  for (const ViewThread& thread : view.threads) {
    if (const std::optional<RequestLog>& log = thread.row->request_log) {
      GatherRoutes(view, thread, *log, routes);
      report.unfinished += log->unfinished;
    }
  }
  for (auto& [name, route] : routes) {
    if (route.latencies.empty()) continue;
    RouteTimes& times = report.routes.emplace_back(route.times);
    times.route = name;
    times.requests = route.latencies.size();
    times.p50 = Percentile(route.latencies, 50);
    times.p99 = Percentile(route.latencies, 99);
    std::tie(times.hottest, times.hottest_own) = HeaviestFunction(view, route.own);
    AddWaits(route, sources, times, report.pool_callers);
  }
  RankBy(report.routes, [](const RouteTimes& times) { return times.busy + times.waiting; });
  RankBy(report.pool_callers,
         [](const PoolCaller& caller) { return std::pair(!caller.is_file_work(), caller.waited); });
  return report;
}

}  // namespace tickscope::internal
