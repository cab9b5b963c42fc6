#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/notes.h"
#include "model/profile.h"
#include "tickscope/profile.h"

// Converts between the library's public types and the internal types of the same names.

namespace tickscope::internal {

struct ProfileState {
  Profile model;
  std::vector<ThreadInfo> threads;
  std::vector<std::string> warnings;
};

// The friend of tickscope::Profile through which the library reaches its private state.
struct ApiAccess {
  static tickscope::Profile Publish(Profile model, const Notes& notes);
  static const std::shared_ptr<const ProfileState>& StateOf(const tickscope::Profile& profile) {
    return profile.state_;
  }
};

std::vector<std::string> WarningsOf(const Notes& notes);

// These throw tickscope::Error for a value that the enum does not name.
VmState ToModel(tickscope::VmState state);
FunctionKind ToModel(tickscope::FunctionKind kind);

// Calls `work`, and turns an internal Error into the public one.
template <typename Work>
auto WithPublicErrors(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw tickscope::Error(error.what());
  }
}

}  // namespace tickscope::internal
