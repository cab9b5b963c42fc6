#include "api/boundary.h"

#include <algorithm>
#include <array>

namespace tickscope::internal {

// The public enums repeat the model's value for value, so that a cast converts them.
template <typename E>
constexpr std::array kEveryState = {E::kJs,       E::kGc,     E::kParser,   E::kBytecodeCompiler,
                                    E::kCompiler, E::kOther,  E::kExternal, E::kAtomicsWait,
                                    E::kIdle,     E::kLogging};
template <typename E>
constexpr std::array kEveryKind = {E::kJs,     E::kWasm,    E::kRegExp,  E::kBuiltin,
                                   E::kNative, E::kLibrary, E::kUnknown, E::kMarker};
constexpr bool HaveSameValues(const auto& ours, const auto& theirs) {
  return std::equal(ours.begin(), ours.end(), theirs.begin(),
                    [](auto a, auto b) { return static_cast<int>(a) == static_cast<int>(b); });
}
static_assert(HaveSameValues(kEveryState<VmState>, kEveryState<tickscope::VmState>));
static_assert(HaveSameValues(kEveryKind<FunctionKind>, kEveryKind<tickscope::FunctionKind>));
static_assert(static_cast<size_t>(tickscope::VmState::kLogging) + 1 == kVmStateNames.size());
static_assert(static_cast<size_t>(tickscope::FunctionKind::kMarker) + 1 ==
              kFunctionKindNames.size());

tickscope::Profile ApiAccess::Publish(Profile model, const Notes& notes) {
  auto state = std::make_shared<ProfileState>();
  for (const Thread& thread : model.threads) {
    state->threads.push_back(
        {thread.input, thread.process_id, std::chrono::microseconds(thread.interval)});
  }
  state->model = std::move(model);
  state->warnings = WarningsOf(notes);
  return tickscope::Profile(std::move(state));
}

std::vector<std::string> WarningsOf(const Notes& notes) {
  std::vector<std::string> lines;
  for (const Note& note : notes.all()) lines.push_back(Describe(note));
  return lines;
}

VmState ToModel(tickscope::VmState state) {
  if (static_cast<size_t>(state) >= kVmStateNames.size())
    throw tickscope::Error("unknown VM state; use a value of tickscope::VmState");
  return static_cast<VmState>(state);
}

FunctionKind ToModel(tickscope::FunctionKind kind) {
  if (static_cast<size_t>(kind) >= kFunctionKindNames.size())
    throw tickscope::Error("unknown kind of function; use a value of tickscope::FunctionKind");
  return static_cast<FunctionKind>(kind);
}

}  // namespace tickscope::internal

namespace tickscope {

Profile::Profile(std::shared_ptr<const internal::ProfileState> state) : state_(std::move(state)) {}

const std::vector<ThreadInfo>& Profile::threads() const { return state_->threads; }
const std::vector<std::string>& Profile::warnings() const { return state_->warnings; }

}  // namespace tickscope
