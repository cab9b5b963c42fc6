#pragma once

#include <map>
#include <string>
#include <utility>

#include "model/build/profile_builder.h"
#include "view/view.h"

namespace tickscope::internal {

// Adds profiles up into one thread with a sample for each stack and state. It keeps no pointer into
// them, so its memory follows the number of distinct stacks and not the number of profiles.
class ProfileSum {
 public:
  // Throws Error if `profile` measures something else than those that were added.
  void RequireSameMeasure(const Profile& profile, const std::string& input) const;

  // `view` is at Detail::kLine. It counts as one profile, unless it is itself a sum. Throws Error
  // if the sum passes base/limits.h.
  void Add(const View& view);

  int64_t profile_count() const { return totals_.profiles; }

  Profile Finish() &&;

 private:
  ProfileBuilder builder_;
  std::map<std::pair<StackId, VmState>, Weight> weights_;
  Measure measure_;
  Weight total_;
  MergedTotals totals_;
  Amount longest_interval_ = 1;
};

}  // namespace tickscope::internal
