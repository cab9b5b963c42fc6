#pragma once

#include <memory>
#include <optional>

#include "model/profile.h"

namespace tickscope::internal {

// Joins profiles, whose threads become the threads of one. Memory follows the result.
class ProfileMerger {
 public:
  enum class EqualCode {
    kShared,    // Code that differs only in address and age becomes one row.
    kKeptApart  // For outputs that list code objects or their addresses.
  };

  explicit ProfileMerger(EqualCode equal_code = EqualCode::kShared);
  ~ProfileMerger();

  // A single profile is passed through untouched.
  void Add(Profile part);
  Profile Finish() &&;

 private:
  class Target;
  EqualCode equal_code_;
  std::optional<Profile> first_;
  std::unique_ptr<Target> target_;
};

}  // namespace tickscope::internal
