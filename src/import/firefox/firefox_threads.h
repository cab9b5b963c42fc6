#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "import/firefox/firefox_stacks.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {

// One sample as either format gives it. What it lacks is absent or null.
struct FirefoxSample {
  Json stack;
  std::optional<double> time_ms;  // On the clock of the whole profile.
  Json weight;
  Json cpu_time;  // What the thread used since its last sample.
};

// Collects the threads of a Firefox profile, and finishes it.
class FirefoxThreads {
 public:
  // `meta` is the profile's member of that name.
  FirefoxThreads(Json meta, const Origin& origin);

  ProfileBuilder& builder() { return builder_; }

  // Adds `thread`, unless it has no samples. `sample_at` is called for each index in order. `place`
  // names the thread in messages.
  void Add(Json thread, const std::string& place, const FirefoxStacks& stacks, size_t count,
           const std::function<FirefoxSample(size_t)>& sample_at);

  // Throws Error if no thread had a sample.
  Profile Finish() &&;

 private:
  struct Weighed {
    Sample sample;
    double weight = 1;
  };

  bool AcceptWeightType(std::string_view type, const std::string& place);
  void AddStatedWeights(const std::vector<Weighed>& samples, std::string_view type,
                        const std::string& place);

  const Origin& origin_;
  double interval_;  // In microseconds.
  bool marks_waits_;
  bool has_cpu_times_;
  ProfileBuilder builder_;
  std::vector<ThreadBuilder> threads_;
};

}  // namespace tickscope::internal
