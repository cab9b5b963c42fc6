#include "model/build/profile_builder.h"

#include "base/limits.h"

namespace tickscope::internal {

ProfileBuilder::ProfileBuilder(Profile profile) : profile_(std::move(profile)) {
  for (const FunctionId id : profile_.functions.ids()) {
    const Function& row = profile_.functions[id];
    functions_.Intern({row.name, row.file, row.kind, row.line, row.column}, [&] { return id; });
  }
}

void ProfileBuilder::ExpectFunctions(size_t count) {
  count += count / 8 + 64;  // For markers, and a few frames with lines.
  profile_.functions.Reserve(count);
  profile_.code.Reserve(count);
  profile_.frames.Reserve(count);
  functions_.Reserve(count);
  code_.Reserve(count);
  frames_.Reserve(count);
}

FunctionId ProfileBuilder::InternFunction(FunctionKind kind, std::string_view name,
                                          std::string_view file, uint32_t line, uint32_t column) {
  const Function row{Intern(name), Intern(file), line, column, kind};
  return functions_.Intern({row.name, row.file, kind, line, column},
                           [&] { return profile_.functions.Add(row); });
}

CodeId ProfileBuilder::InternCode(FunctionKind kind, std::string_view name, std::string_view file,
                                  uint32_t line, uint32_t column) {
  return InternCode(InternFunction(kind, name, file, line, column), Tier::kNone, kNo<ScriptId>);
}

CodeId ProfileBuilder::InternCode(FunctionId function, Tier tier, ScriptId script) {
  return code_.Intern({function, tier, script}, [&] {
    return profile_.code.Add({.function = function, .tier = tier, .script = script});
  });
}

FrameId ProfileBuilder::InternFrame(const Frame& frame) {
  return frames_.Intern({frame.code, frame.is_caller, frame.is_inlined, frame.is_approximate,
                         frame.has_inferred_callers, frame.offset, frame.line, frame.column},
                        [&] { return profile_.frames.Add(frame); });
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
