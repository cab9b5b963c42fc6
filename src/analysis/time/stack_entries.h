#pragma once

#include <cstdint>

#include "model/profile.h"

namespace tickscope::internal {

// Says, for each stack of a profile, how the runtime entered JavaScript and which of the program's
// callbacks it called. tick_runs.cc compares these between ticks to tell whether the event loop
// turned. Building it takes one pass over the stacks.
class StackEntries {
 public:
  struct Entry {
    // The outermost JavaScript or Wasm function. It is kNo if there is none, or if the sampler
    // truncated the stack.
    FunctionId root = kNo<FunctionId>;
    // The prefix of the stack that ends in its outermost function from outside the runtime: the
    // callback that the runtime called. It is the empty stack if there is none.
    StackId callback = StackTree::kRoot;
  };

  // What a function means for the event loop. The runtime's functions are recognised by name and
  // file. The last two roles are the program's own code, and must stay last.
  enum class Role : uint8_t {
    kUnscripted,   // Neither JavaScript nor Wasm.
    kCut,          // The marker for callers that the sampler left out.
    kBootstrap,    // Runs once, before the event loop does.
    kJobQueue,     // Runs promise jobs and next-tick callbacks, which do not let the loop turn.
    kImmediates,   // Calls the callbacks of setImmediate().
    kHttpParser,   // Calls the handler of a request.
    kResponseEnd,  // response.end(), usually the last thing that such a handler does.
    kRuntime,      // Any other function of the runtime, or of the recorder's preload.
    kTopLevel,     // The body of a script or module.
    kUser,         // Any other function of the program or its dependencies.
  };

  explicit StackEntries(const Profile& profile);

  Entry operator[](StackId stack) const {
    const Entry& entry = entries_[stack];
    return entry.root != kNo<FunctionId> && roles_[entry.root] == Role::kCut ? Entry() : entry;
  }
  Role RoleOf(FunctionId function) const { return roles_[function]; }
  FunctionId FunctionAt(StackId stack) const { return profile_.CodeOf(stack).function; }

  // Whether any frame of the stack has this function or role. Both walk the whole stack.
  bool Holds(StackId stack, FunctionId function) const;
  bool Holds(StackId stack, Role role) const;

 private:
  const Profile& profile_;
  Table<FunctionId, Role> roles_;
  Table<StackId, Entry> entries_;
};

}  // namespace tickscope::internal
