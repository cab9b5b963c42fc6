#include "model/build/profile_builder.h"

#include "base/limits.h"

namespace tickscope::internal {

ProfileBuilder::ProfileBuilder(Profile profile) : profile_(std::move(profile)) {
  for (const FunctionId id : profile_.functions.ids()) {
    const Function& row = profile_.functions[id];
    functions_.try_emplace({row.kind, row.name, row.file, row.line, row.column}, id);
  }
}

FunctionId ProfileBuilder::InternFunction(FunctionKind kind, std::string_view name,
                                          std::string_view file, uint32_t line, uint32_t column) {
  const Function row{Intern(name), Intern(file), line, column, kind};
  auto [at, is_new] = functions_.try_emplace({kind, row.name, row.file, line, column});
  if (is_new) at.value() = profile_.functions.Add(row);
  return at->second;
}

CodeId ProfileBuilder::InternCode(FunctionKind kind, std::string_view name, std::string_view file,
                                  uint32_t line, uint32_t column) {
  return InternCode(InternFunction(kind, name, file, line, column), Tier::kNone, kNo<ScriptId>);
}

CodeId ProfileBuilder::InternCode(FunctionId function, Tier tier, ScriptId script) {
  auto [at, is_new] = code_.try_emplace({function, tier, script});
  if (is_new)
    at.value() = profile_.code.Add({.function = function, .tier = tier, .script = script});
  return at->second;
}

FrameId ProfileBuilder::InternFrame(const Frame& frame) {
  auto [at, is_new] =
      frames_.try_emplace({frame.code, frame.is_caller, frame.is_inlined, frame.is_approximate,
                           frame.has_inferred_callers, frame.offset, frame.line, frame.column});
  if (is_new) at.value() = profile_.frames.Add(frame);
  return at->second;
}

bool ProfileBuilder::CountWeight(double ticks, double amount) {
  if (ticks_ + ticks > static_cast<double>(kMaxTicks) ||
      amount_ + amount > static_cast<double>(kMaxMicros))
    return false;
  ticks_ += ticks;
  amount_ += amount;
  return true;
}

}  // namespace tickscope::internal
