#include "import/firefox/firefox_stacks.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "import/common/perf_symbols.h"

namespace tickscope::internal {

void FirefoxStacks::Add(std::optional<int64_t> prefix, Json frame) {
  const auto place = [&] { return fmt::format("{}.stackTable, row {}", place_, rows_.size()); };
  const int64_t index = frame.Integer().value_or(-1);
  if (index < 0 || index >= std::ssize(frames_))
    origin_.Refuse(place(), "its frame is not in the frameTable");
  if (prefix && (*prefix < 0 || *prefix >= std::ssize(rows_)))
    origin_.Refuse(place(), "its prefix is not an earlier row");
  Row row = prefix ? rows_[*prefix] : Row();
  const FirefoxFrame& call = frames_[index];
  if (call.id != kNo<FrameId>) {
    if (++row.depth > kMaxStackDepth) origin_.RefuseDeepStack(place());
    Profile& profile = builder_.profile();
    const FunctionId function = profile.CodeOf(call.id).function;
    if (row.ends_in_stand_in && !call.is_stand_in && profile.CodeOf(row.stack).function == function)
      row.stack = profile.stacks.parent(row.stack);
    row.stack = profile.stacks.Intern(row.stack, call.id);
    row.ends_in_stand_in = call.is_stand_in;
    row.has_script |= IsScripted(profile.functions[function].kind);
    // A frame without a category has its caller's. A general category ends only a wait, since
    // samply gives one to each frame of a collection.
    const bool is_general = call.state == VmState::kExternal;
    if (call.state && (!is_general || row.state == VmState::kIdle)) row.state = *call.state;
    if (!call.state || is_general)
      row.state = StateInCall(row.state, profile, profile.functions[function]);
  }
  rows_.push_back(row);
}

const FirefoxStacks::Row& FirefoxStacks::At(int64_t index) const {
  if (index < 0 || index >= std::ssize(rows_))
    origin_.Refuse(place_, fmt::format("a sample's stack {} is not in the stackTable", index));
  return rows_[index];
}

}  // namespace tickscope::internal
