#pragma once

#include <vector>

#include "model/build/profile_builder.h"
#include "probe/process_probe.h"
#include "probe/stack_cursor.h"
#include "probe/v8/code_reader.h"
#include "probe/v8/wasm_reader.h"

namespace tickscope::internal {

// A thread's stack, as frames of the walker's profile.
struct WalkedStack {
  std::vector<FrameId> frames;  // Innermost first, and never empty.
  VmState state = VmState::kJs;
  bool has_script = false;  // JavaScript or WebAssembly is on it.
  bool is_whole =
      false;  // The walk reached the thread's start. Otherwise the last frame is "(truncated)".
  bool has_unreadable = false;   // One of its frames is "(unreadable)".
  bool is_freeing_code = false;  // The thread is in a full garbage collection.
  bool has_new_code = false;     // One of its names rests only on what the heap held at the walk.
  std::optional<ThreadRole> role;

  StackId InternIn(StackTree& stacks) const {
    StackId stack = StackTree::kRoot;
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame)
      stack = stacks.Intern(stack, *frame);
    return stack;
  }
};

// Turns snapshots of one thread into named frames. It reads the process's heap as it is at the time
// of the call, so call it soon after the snapshot was taken.
//
// A frame whose name cannot be confirmed becomes "(unreadable)". The stubs through which V8 makes a
// call, and which no stack trace shows, are left out.
class StackWalker {
 public:
  explicit StackWalker(ProcessProbe& process) : process_(process) {}
  StackWalker(const StackWalker&) = delete;
  StackWalker& operator=(const StackWalker&) = delete;

  // `now` is when the snapshot was taken. The result is valid until the next walk.
  const WalkedStack& Walk(const ThreadSnapshot& snapshot, Micros now);

  // Holds the frames of all walks. The walker adds no stacks and no threads to it.
  ProfileBuilder& builder() { return builder_; }

  // Whether it has collected so much that it should make way for a new walker.
  bool is_full();

 private:
  // Each of these adds the frames at the cursor and moves it on, or returns false if it cannot.
  bool Step(StackCursor& cursor);
  bool StepOverNative(const AddressSpace::Place& place, const Binary::Spot& spot,
                      StackCursor& cursor);
  bool StepOverBuiltin(const NativeFunction& builtin, StackCursor& cursor);
  bool StepOverGenerated(StackCursor& cursor);
  bool StepOverFrameless(StackCursor& cursor);
  // These four are in stack_walker_wasm.cc.
  bool StepOverWasm(LiveWasmCode& code, StackCursor& cursor);
  bool StepOverUnnamedWasm(StackCursor& cursor);
  bool ReturnToWasm(StackCursor& cursor);
  bool IsWasmExport(Tagged closure) const;

  bool AddInterpreted(const StackCursor& cursor);
  void AddScriptFrames(LiveCode& code, uint64_t offset, bool is_approximate = false);
  void AddRegExp(LiveCode& code, const StackCursor& cursor);
  void AddInterpretedRegExp(const NativeFunction& caller, const StackCursor& cursor);
  void AddUnreadable();
  void AddNative(const NativeFunction& function, std::string_view path);
  FrameId NamedFrame(FunctionKind kind, std::string_view name, std::string_view file = {});
  void ChooseState();

  ProcessProbe& process_;
  ProfileBuilder builder_;
  FunctionReader functions_{process_.heap(), builder_};
  CodeReader code_{process_.heap(), functions_};
  WasmReader wasm_{process_.heap(), process_.space(), builder_};
  HashMap<uintptr_t, FrameId> native_frames_;  // By the address of their NativeFunction.

  // These belong to the walk that is under way.
  WalkedStack stack_;
  std::optional<VmState> native_state_;
  // Where the frames of the interpreter of regular expressions start, until their caller is found.
  std::optional<size_t> regexp_start_;
  // Set if the thread is in a bytecode handler, to the registers for the bytecode and the offset.
  std::optional<std::pair<Tagged, uint64_t>> dispatch_;
};

}  // namespace tickscope::internal
