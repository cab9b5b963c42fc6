#include "model/tick_states.h"

#include <algorithm>

#include "base/hash_map.h"
#include "base/strings.h"

namespace tickscope::internal {
namespace {

bool IsWaitForEvents(const Profile& profile, FrameId frame) {
  const Function& function = profile.FunctionOf(frame);
  if (function.kind != FunctionKind::kNative) return false;
  std::string_view symbol = profile.strings[function.name];
  symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of('_')));
  return symbol.starts_with("epoll_wait") || symbol.starts_with("epoll_pwait") ||
         symbol.starts_with("kevent") || symbol.ends_with("RemoveIoCompletionEx");
}

// How the idle ticks at one instruction behaved. A name cannot tell every wait, because symbols may
// be missing and each C library has its own. But a thread that waits stays on one instruction, so
// its ticks either repeat that instruction or, if signals are held back meanwhile, end a silence.
struct IdleInstruction {
  uint64_t ticks = 0;
  uint64_t ticks_like_waits = 0;

  bool is_wait() const { return 4 * ticks_like_waits >= ticks; }
};

}  // namespace

bool HasIdleTicks(const Thread& thread) {
  return std::any_of(thread.samples.begin(), thread.samples.end(),
                     [](const Sample& sample) { return sample.state == VmState::kIdle; });
}

void MarkSampledWaits(const Profile& profile, Thread& thread) {
  for (Sample& sample : thread.samples) {
    if (sample.state == VmState::kExternal && sample.stack != StackTree::kRoot &&
        profile.stacks.parent(sample.stack) == StackTree::kRoot &&
        IsWaitForEvents(profile, profile.stacks.label(sample.stack))) {
      sample.state = VmState::kIdle;
    }
  }
}

void MarkWorkBetweenCallbacks(const Profile& profile, Thread& thread, Micros interval) {
  const auto is_candidate = [](const Sample& sample) {
    return sample.state == VmState::kIdle && sample.stack != StackTree::kRoot;
  };
  HashMap<StackId, IdleInstruction> instructions;
  const Sample* before = nullptr;
  for (const Sample& sample : thread.samples) {
    if (is_candidate(sample)) {
      IdleInstruction& instruction = instructions[sample.stack];
      ++instruction.ticks;
      if (before == nullptr || before->stack == sample.stack ||
          (sample.time - before->time) / 4 > interval) {
        ++instruction.ticks_like_waits;
      }
    }
    before = &sample;
  }
  for (Sample& sample : thread.samples) {
    if (!is_candidate(sample)) continue;
    const FrameId leaf = profile.stacks.label(sample.stack);
    const Function& function = profile.FunctionOf(leaf);
    const bool is_native = function.kind == FunctionKind::kNative;
    if (!is_native && function.kind != FunctionKind::kLibrary) continue;
    // A wait is a system call, and the C library makes those.
    const bool is_cpp = is_native && Contains(profile.strings[function.name], "::");
    if (is_cpp || (!instructions[sample.stack].is_wait() && !IsWaitForEvents(profile, leaf))) {
      sample.state = VmState::kExternal;
    }
  }
}

}  // namespace tickscope::internal
