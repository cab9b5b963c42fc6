#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/origin.h"
#include "import/perf_script/perf_lines.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {

// Collects the samples of `perf script` by event and thread, and makes a profile of one event.
class PerfEvents {
 public:
  PerfEvents(ProfileBuilder& builder, const Origin& origin) : builder_(builder), origin_(origin) {}

  // The rate that perf was asked for, if its header says so.
  void SetFrequency(int64_t per_second) { frequency_ = per_second; }

  void Add(const PerfHeading& heading, StackId stack, VmState state);

  // Adds the threads of the event that measures time best. Call it once.
  void AddThreads();

 private:
  struct PerfThread {
    std::string command;
    std::optional<int64_t> process_id;
    int64_t id = 0;
    bool has_times = true;
    std::vector<Sample> samples;  // Until they are weighed, the amount of each is its period.
  };

  struct PerfEvent {
    std::vector<PerfThread> threads;  // In order of their first samples.
    std::map<int64_t, size_t> by_id;
    uint64_t samples = 0;
  };

  std::string ChooseEvent() const;
  void AssignRoles(const PerfEvent& event, std::vector<ThreadBuilder>& threads) const;
  Sampling SamplingOf(const std::string& name, std::vector<ThreadBuilder>& threads) const;

  ProfileBuilder& builder_;
  const Origin& origin_;
  std::optional<int64_t> frequency_;
  std::map<std::string, PerfEvent, std::less<>> events_;
};

}  // namespace tickscope::internal
