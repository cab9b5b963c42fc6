#pragma once

#include <string_view>
#include <vector>

#include "model/build/profile_builder.h"

// Frames as a sampler outside V8 names them: native symbols, and the labels that Node's
// --perf-basic-prof gives to generated code. They reach us in the text of `perf script`, and in the
// formats that other tools make of it.

namespace tickscope::internal {

// `label` is one for which IsV8CodeLabel() holds. A function's tiers share one function row.
CodeId InternV8Label(ProfileBuilder& builder, std::string_view label);

// `symbol` may be a V8 label, a native name, or empty or "[unknown]". `library` is the path of the
// binary, or empty.
CodeId InternSymbol(ProfileBuilder& builder, std::string_view symbol, std::string_view library);

// The VM state within a call of `callee`, judged by its name, if that of its caller is given.
VmState StateInCall(VmState caller, const Profile& profile, const Function& callee);

// Works out the VM state of stacks from their frames, for formats that do not give it. The profile
// may gain stacks between calls.
class StackStates {
 public:
  explicit StackStates(const Profile& profile) : profile_(profile) {}
  VmState Of(StackId stack);

 private:
  const Profile& profile_;
  Table<StackId, VmState> states_{1, VmState::kExternal};
};

}  // namespace tickscope::internal
