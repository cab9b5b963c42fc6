#pragma once

#include <memory>
#include <string_view>

#include "model/profile.h"

namespace tickscope::internal {

// Fills a Profile. Rows that have an Intern function must be added through it.
class ProfileBuilder {
 public:
  ProfileBuilder();
  ProfileBuilder(ProfileBuilder&&) noexcept;
  ~ProfileBuilder();

  Profile& profile() { return profile_; }

  StringId Intern(std::string_view text) { return profile_.strings.Intern(text); }
  FunctionId InternFunction(FunctionKind kind, std::string_view name, std::string_view file = {},
                            uint32_t line = 0, uint32_t column = 0);

  // The one code row of a function and tier, for formats that do not tell compiled versions apart.
  CodeId InternCode(FunctionId function, Tier tier = Tier::kNone);
  FrameId InternFrame(const Frame& frame);

  Profile Finish() && { return std::move(profile_); }

 private:
  struct Indexes;
  Profile profile_;
  std::unique_ptr<Indexes> indexes_;
};

}  // namespace tickscope::internal
