#pragma once

#include <cstdint>

#include "model/profile.h"

namespace tickscope::internal {

// How the event loop came to each stack. One pass over the profile's stacks.
class StackEntries {
 public:
  struct Entry {
    // The outermost JavaScript or Wasm function; kNo if there is none or the stack was cut.
    FunctionId root = kNo<FunctionId>;
    // The prefix that ends in the outermost function that is not the runtime's own; else empty.
    StackId callback = StackTree::kRoot;
  };

  enum class Role : uint8_t {
    kUnscripted,
    kCut,          // Stands for callers that the sampler left out.
    kBootstrap,    // Runs once, before the event loop does.
    kJobQueue,     // Runs promise jobs and next-tick callbacks, which do not let the loop turn.
    kImmediates,   // Calls the callbacks of setImmediate().
    kHttpParser,   // Calls the handler of a request.
    kResponseEnd,  // The last thing that such a handler does, as a rule.
    kRuntime,
    kTopLevel,  // The body of a script or module.
    kUser,
  };

  explicit StackEntries(const Profile& profile);

  Entry operator[](StackId stack) const {
    const Entry& entry = entries_[stack];
    return entry.root != kNo<FunctionId> && roles_[entry.root] == Role::kCut ? Entry() : entry;
  }
  Role RoleOf(FunctionId function) const { return roles_[function]; }
  FunctionId FunctionAt(StackId stack) const {
    return profile_.CodeOf(profile_.stacks.label(stack)).function;
  }

  // These take time in proportion to the stack's depth.
  bool Holds(StackId stack, FunctionId function) const;
  bool Holds(StackId stack, Role role) const;

 private:
  const Profile& profile_;
  Table<FunctionId, Role> roles_;
  Table<StackId, Entry> entries_;
};

}  // namespace tickscope::internal
