#pragma once

#include <memory>
#include <optional>
#include <string>

#include "model/profile.h"

namespace tickscope::internal {

// Joins several profiles into one that has all their threads. Rows with equal content become one,
// so memory grows with the result and not with the number of inputs.
class ProfileMerger {
 public:
  enum class EqualCode {
    kShared,    // Code that differs only in address and age becomes one row.
    kKeptApart  // For outputs that list code objects or their addresses.
  };

  explicit ProfileMerger(EqualCode equal_code = EqualCode::kShared);
  ~ProfileMerger();

  // A single profile is passed through untouched. Throws Error, and changes nothing, if `part` has
  // another measure than the profiles before it.
  void Add(Profile part);
  Profile Finish() &&;

 private:
  class Target;
  EqualCode equal_code_;
  Measure measure_;
  std::string first_input_;
  std::optional<Profile> first_;  // Held back until a second profile makes merging necessary.
  std::unique_ptr<Target> target_;
};

}  // namespace tickscope::internal
