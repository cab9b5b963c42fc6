#include "api/boundary.h"

namespace tickscope::internal {

// The public enums repeat the model's value for value, so that a cast converts them.
template <auto kPublic, auto kModel>
constexpr bool kIsSameValue = static_cast<int>(kPublic) == static_cast<int>(kModel);
static_assert(kIsSameValue<tickscope::VmState::kJs, VmState::kJs>);
static_assert(kIsSameValue<tickscope::VmState::kGc, VmState::kGc>);
static_assert(kIsSameValue<tickscope::VmState::kParser, VmState::kParser>);
static_assert(kIsSameValue<tickscope::VmState::kBytecodeCompiler, VmState::kBytecodeCompiler>);
static_assert(kIsSameValue<tickscope::VmState::kCompiler, VmState::kCompiler>);
static_assert(kIsSameValue<tickscope::VmState::kOther, VmState::kOther>);
static_assert(kIsSameValue<tickscope::VmState::kExternal, VmState::kExternal>);
static_assert(kIsSameValue<tickscope::VmState::kAtomicsWait, VmState::kAtomicsWait>);
static_assert(kIsSameValue<tickscope::VmState::kIdle, VmState::kIdle>);
static_assert(kIsSameValue<tickscope::VmState::kLogging, VmState::kLogging>);
static_assert(kIsSameValue<tickscope::FunctionKind::kJs, FunctionKind::kJs>);
static_assert(kIsSameValue<tickscope::FunctionKind::kWasm, FunctionKind::kWasm>);
static_assert(kIsSameValue<tickscope::FunctionKind::kRegExp, FunctionKind::kRegExp>);
static_assert(kIsSameValue<tickscope::FunctionKind::kBuiltin, FunctionKind::kBuiltin>);
static_assert(kIsSameValue<tickscope::FunctionKind::kNative, FunctionKind::kNative>);
static_assert(kIsSameValue<tickscope::FunctionKind::kLibrary, FunctionKind::kLibrary>);
static_assert(kIsSameValue<tickscope::FunctionKind::kUnknown, FunctionKind::kUnknown>);
static_assert(kIsSameValue<tickscope::FunctionKind::kMarker, FunctionKind::kMarker>);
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
