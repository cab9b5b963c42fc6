#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/cpuprofile/cpuprofile_data.h"
#include "import/origin.h"
#include "import/trace/thread_names.h"

namespace tickscope::internal {

// One run of V8's CPU profiler on one thread.
struct TracedProfile {
  TraceThreadId thread;
  Micros start = 0;
  std::string source;  // Who started it: "Internal" for the trace itself, "Inspector"...
  CpuprofileData data;
};

// Puts profiles together from the events of a trace. A "Profile" event starts one, on the thread
// that is sampled. Its "ProfileChunk" events have the same process and id, but come from any
// thread, and so in any order. Old traces have a whole profile in one "CpuProfile" event.
class TracedProfiles {
 public:
  // Returns whether the event is part of a profile.
  bool Add(Json event);

  // Returns the profiles that have samples, in order of their start. Of those that sampled one
  // thread at the same time, only one is kept. Throws Error if a chunk is damaged and the origin is
  // strict.
  std::vector<TracedProfile> Take(const Origin& origin);

  const CallFrames& frames() const { return frames_; }

 private:
  struct Part {
    Micros time = 0;
    bool is_start = false;
    TracedProfile profile;  // Of a chunk, only the thread and the data are known.
  };

  static void Join(std::vector<Part> parts, std::vector<TracedProfile>& profiles,
                   const Origin& origin);

  CallFrames frames_;
  std::map<std::pair<int64_t, std::string>, std::vector<Part>> parts_;  // By process and id.
};

}  // namespace tickscope::internal
