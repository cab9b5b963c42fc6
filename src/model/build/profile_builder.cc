#include "model/build/profile_builder.h"

#include <tuple>

#include "base/hash_map.h"
#include "base/limits.h"

namespace tickscope::internal {

struct ProfileBuilder::Indexes {
  HashMap<std::tuple<FunctionKind, StringId, StringId, uint32_t, uint32_t>, FunctionId> functions;
  HashMap<std::tuple<FunctionId, Tier>, CodeId> code;
  HashMap<std::tuple<CodeId, bool, bool, uint64_t, uint32_t, uint32_t>, FrameId> frames;
};

ProfileBuilder::ProfileBuilder() : indexes_(std::make_unique<Indexes>()) {}
ProfileBuilder::ProfileBuilder(ProfileBuilder&&) noexcept = default;
ProfileBuilder::~ProfileBuilder() = default;

FunctionId ProfileBuilder::InternFunction(FunctionKind kind, std::string_view name,
                                          std::string_view file, uint32_t line, uint32_t column) {
  const Function row{Intern(name), Intern(file), line, column, kind};
  auto [at, is_new] = indexes_->functions.try_emplace({kind, row.name, row.file, line, column});
  if (is_new) at.value() = profile_.functions.Add(row);
  return at->second;
}

CodeId ProfileBuilder::InternCode(FunctionId function, Tier tier) {
  auto [at, is_new] = indexes_->code.try_emplace({function, tier});
  if (is_new) at.value() = profile_.code.Add({.function = function, .tier = tier});
  return at->second;
}

FrameId ProfileBuilder::InternFrame(const Frame& frame) {
  auto [at, is_new] = indexes_->frames.try_emplace(
      {frame.code, frame.is_caller, frame.is_inlined, frame.offset, frame.line, frame.column});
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
