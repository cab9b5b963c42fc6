#pragma once

#include <string_view>
#include <tuple>

#include "base/hash_map.h"
#include "base/intern_map.h"
#include "model/profile.h"

namespace tickscope::internal {

// Fills the tables of a Profile. An Intern function returns the existing row with the same content,
// or else adds one. Threads are added by ThreadBuilder.
class ProfileBuilder {
 public:
  ProfileBuilder() = default;

  // Goes on with a finished profile. Its functions are shared with new rows, and the rest is not.
  explicit ProfileBuilder(Profile profile);

  Profile& profile() { return profile_; }

  // Spares the copying as tables grow, if there will be about this many functions.
  void ExpectFunctions(size_t count);

  StringId Intern(std::string_view text) { return profile_.strings.Intern(text); }
  FunctionId InternFunction(FunctionKind kind, std::string_view name, std::string_view file = {},
                            uint32_t line = 0, uint32_t column = 0);

  // The one code row of a function, for formats that do not tell compiled versions apart.
  CodeId InternCode(FunctionKind kind, std::string_view name, std::string_view file = {},
                    uint32_t line = 0, uint32_t column = 0);
  // The same for formats that tell only tiers apart.
  CodeId InternCode(FunctionId function, Tier tier, ScriptId script);
  FrameId InternFrame(const Frame& frame);

  // The frame of an address that is in no known code.
  FrameId UnknownFrame(uint64_t address) {
    return InternFrame(
        {.code = InternCode(FunctionKind::kUnknown, kUnknownName), .offset = address});
  }

  // The stack of a sample for which the input gives no frame.
  StackId UnknownStack() { return profile_.stacks.Intern(StackTree::kRoot, UnknownFrame(0)); }

  // A made-up frame, such as "(idle)", and the stack of only that.
  FrameId MarkerFrame(std::string_view name) {
    return InternFrame({.code = InternCode(FunctionKind::kMarker, name)});
  }
  StackId MarkerStack(std::string_view name) {
    return profile_.stacks.Intern(StackTree::kRoot, MarkerFrame(name));
  }

  // The stack under which a sample hangs if the sampler dropped its outer frames.
  StackId TruncatedRoot() { return MarkerStack(kTruncatedName); }

  // `stack`, which is not the empty one, with Frame::has_inferred_callers set in its last frame.
  StackId WithInferredCallers(StackId stack) {
    Frame leaf = profile_.FrameOf(stack);
    leaf.has_inferred_callers = true;
    return profile_.stacks.Intern(profile_.stacks.parent(stack), InternFrame(leaf));
  }

  // Adds a stated weight to the sums over all threads, unless one would pass base/limits.h.
  [[nodiscard]] bool CountWeight(double ticks, double amount);

  Profile Finish() && { return std::move(profile_); }

 private:
  Profile profile_;
  InternMap<std::tuple<StringId, StringId, FunctionKind, uint32_t, uint32_t>, FunctionId>
      functions_;
  InternMap<std::tuple<FunctionId, Tier, ScriptId>, CodeId> code_;
  InternMap<std::tuple<CodeId, bool, bool, bool, bool, uint64_t, uint32_t, uint32_t>, FrameId>
      frames_;
  double ticks_ = 0;
  double amount_ = 0;
};

}  // namespace tickscope::internal
