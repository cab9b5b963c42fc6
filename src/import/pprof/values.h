#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "import/pprof/pprof_file.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal::pprof {

// Decides what a profile measures, and which of a sample's values are its ticks and its amount.
class Values {
 public:
  struct Weight {
    double ticks = 0;
    double amount = 0;
  };

  explicit Values(File& file);

  const Measure& measure() const { return measure_; }
  double period() const { return period_; }  // What one event of the sampler stands for.
  size_t size() const { return types_.size(); }
  bool HasType(std::string_view type) const;

  // `values` are one sample's, and there must be size() of them. The result may be negative.
  Weight Weigh(std::span<const uint64_t> values) const;

 private:
  struct Type {
    std::string_view type;
    std::string_view unit;
  };

  std::vector<Type> types_;
  Measure measure_;
  std::optional<size_t> count_index_;
  std::optional<size_t> time_index_;
  double period_ = kAssumedInterval;
  double tick_amount_ = kAssumedInterval;  // What a tick weighs if no value gives the time.
};

}  // namespace tickscope::internal::pprof
