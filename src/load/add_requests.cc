#include "load/add_requests.h"

#include <algorithm>

#include "run_folder/requests_file.h"

namespace tickscope::internal {
namespace {

// The median of how much later a tick seems to be than it was, if only the log tells its time.
// Another thread writes the tick, and the requests' clock starts a little after its mark in the
// log.
constexpr Micros kUsualTickLag = 100;

void GiveSamplesRoutes(const RequestsFile& file, std::span<const std::optional<Micros>> taken,
                       Micros zero, Thread& thread) {
  for (size_t i = 0; i < thread.samples.size(); ++i) {
    Sample& sample = thread.samples[i];
    if (sample.state == VmState::kIdle) continue;
    const Micros time = i < taken.size() && taken[i] && file.zero
                            ? taken[i].value_or(0) - file.zero.value_or(0)
                            : sample.time - zero - kUsualTickLag;
    const auto after =
        std::partition_point(file.work.begin(), file.work.end(),
                             [&](const RouteWork& work) { return work.start <= time; });
    if (after != file.work.begin() && time <= after[-1].end) sample.route = after[-1].route + 1;
  }
}

}  // namespace

void AddRequests(const RecordedRun& run, std::span<const std::optional<Micros>> taken,
                 Profile& profile, Notes& notes) {
  if (!run.file.options.requests || profile.threads.size() != 1) return;
  const std::optional<LoopMark> mark = profile.threads[ThreadId{0}].loop_mark;
  if (!mark) return;
  const std::string name = RequestsFileName(*mark);
  const std::optional<std::string> text = ReadFileOfRun(run, name, notes);
  if (!text) return;
  ProfileBuilder builder(std::move(profile));
  std::optional<RequestsFile> file =
      ParseRequestsFile(*text, run.other_paths.at(name), builder, notes);
  profile = std::move(builder).Finish();
  if (!file) return;

  Thread& thread = profile.threads[ThreadId{0}];
  GiveSamplesRoutes(*file, taken, mark->time, thread);
  RequestLog& log = thread.request_log.emplace(std::move(file->log));
  log.has_exact_ticks = !taken.empty() && file->zero;
  const auto move_to_run_clock = [&](Request& request) {
    request.start += mark->time;
    request.end += mark->time;
  };
  for (Request& request : log.requests) move_to_run_clock(request);
  for (WaitTrace& trace : log.traces) move_to_run_clock(trace.request);
}

}  // namespace tickscope::internal
