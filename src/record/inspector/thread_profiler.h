#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "model/ids.h"
#include "record/inspector/connection.h"
#include "record/inspector/joined_profile.h"

namespace tickscope::internal {

// Runs V8's CPU profiler on one thread. The protocol hands samples over only when a profile stops,
// so this takes the profile in parts, and a kill of either side loses only the last of them.
class ThreadProfiler {
 public:
  // Starts the profiler. `worker` is empty for the main thread. The connection must outlive this.
  ThreadProfiler(InspectorConnection& connection, std::string worker, Micros interval);

  void AskForPartIfDue();
  void AskForLastPart();
  bool awaits_part() const { return !stop_requests_.empty(); }

  // Takes a reply from this thread, and returns whether the profile has grown. Throws Error, whose
  // text is only the cause.
  bool Take(Json reply);

  const JoinedProfile& profile() const { return profile_; }

  // When the profile started, on SteadyClockUs().
  Micros StartTime() const;

 private:
  void SchedulePart();

  InspectorConnection& connection_;
  const std::string worker_;
  JoinedProfile profile_;
  int64_t start_request_ = 0;
  std::set<int64_t> stop_requests_;
  const Micros asked_to_start_;
  Micros seen_to_start_ = 0;
  Micros next_part_ = INT64_MAX;
};

}  // namespace tickscope::internal
