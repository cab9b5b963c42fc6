#include "model/build/tick_states.h"

#include <algorithm>
#include <initializer_list>
#include <span>
#include <tuple>

#include "base/hash_map.h"
#include "base/lists.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

bool IsWaitForEvents(const Profile& profile, FrameId frame) {
  const Function& function = profile.FunctionOf(frame);
  if (function.kind != FunctionKind::kNative) return false;
  std::string_view symbol = profile.strings[function.name];
  symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of('_')));
  return symbol.starts_with("epoll_wait") || symbol.starts_with("epoll_pwait") ||
         symbol.starts_with("kevent") || Contains(symbol, "RemoveIoCompletion");
}

// Whether this is the library through which a process calls its operating system.
bool MakesSystemCalls(std::string_view library) {
  const std::initializer_list<std::string_view> starts = {"ntdll.",  "NTDLL.",  "libsystem_kernel.",
                                                          "libc.so", "libc-2.", "ld-musl-"};
  return AnyOf(starts, [&](std::string_view start) { return library.starts_with(start); });
}

// Marks the functions that stand for a whole library of system calls, for want of its symbols.
Table<FunctionId, uint8_t> FindUnnamedSystemLibraries(const Profile& profile) {
  HashMap<StringId, bool> has_symbols;
  for (const Function& function : profile.functions) {
    if (function.kind == FunctionKind::kNative) has_symbols[function.file] = true;
  }
  Table<FunctionId, uint8_t> marks;
  for (const Function& function : profile.functions) {
    marks.Add(function.kind == FunctionKind::kLibrary && !has_symbols.contains(function.file) &&
                      MakesSystemCalls(profile.strings[function.name])
                  ? 1
                  : 0);
  }
  return marks;
}

// How a thread stayed on one instruction, in a log without idle ticks. A busy server's reads are
// one instruction too, and by chance some ticks in a row land on it. So a wait must show a run that
// is too long for chance, or have most of its ticks in runs.
struct Dwelling {
  uint64_t ticks = 0;
  uint64_t repeats = 0;  // The ticks that came straight after another on this instruction.
  uint64_t longest_run = 0;

  bool is_wait() const { return longest_run >= 16 || (repeats >= 4 && 2 * repeats >= ticks); }
};

// How the idle ticks at one instruction behaved. Not every wait can be recognised by its name,
// because symbols may be missing and each C library has its own names. But a waiting thread stays
// on one instruction. So a tick in a wait either repeats the instruction of the tick before or, if
// signals are blocked during the wait, comes after a silence.
struct IdleInstruction {
  uint64_t ticks = 0;
  uint64_t ticks_like_waits = 0;

  bool is_wait() const { return 4 * ticks_like_waits >= ticks; }
};

// What a native function has to do with V8's log.
enum class LogRole : uint8_t { kNone, kWritesLog, kWritesAnyStream };

LogRole LogRoleOf(std::string_view symbol) {
  const auto has_any = [&](std::initializer_list<std::string_view> parts) {
    return AnyOf(parts, [&](std::string_view part) { return Contains(symbol, part); });
  };
  if (WritesV8Log(symbol)) return LogRole::kWritesLog;
  const bool writes_stream =
      Contains(symbol, "::") ? has_any({"ostream", "v8::internal::OFStreamBase::"})
                             : has_any({"write", "putc", "printf", "fflush", "_IO_", "isprint"});
  return writes_stream ? LogRole::kWritesAnyStream : LogRole::kNone;
}

}  // namespace

bool WritesV8Log(std::string_view symbol) {
  const std::initializer_list<std::string_view> writers = {
      "v8::internal::Log::", "v8::internal::LogFile::", "v8::internal::Logger::",
      "v8::internal::V8FileLogger::"};
  return AnyOf(writers, [&](std::string_view part) { return Contains(symbol, part); });
}

void MarkSampledWaits(const Profile& profile, Thread& thread) {
  // Lacking a script frame would not be enough. Any caller, even an unknown one, means that the
  // wait is inside a synchronous call such as spawnSync(), which blocks the event loop.
  const auto is_candidate = [&](const Sample& sample) {
    return sample.state == VmState::kExternal && sample.stack != StackTree::kRoot &&
           profile.stacks.parent(sample.stack) == StackTree::kRoot;
  };
  using Address = std::tuple<CodeId, uint64_t>;
  const auto address_of = [&](const Sample& sample) {
    return Address(profile.FrameOf(sample.stack).code, profile.FrameOf(sample.stack).offset);
  };
  const Table<FunctionId, uint8_t> is_unnamed = FindUnnamedSystemLibraries(profile);
  HashMap<Address, Dwelling> dwellings;
  Address before;
  uint64_t run = 0;
  // The loop does not run before the first script, so a slow system call there is no wait.
  const auto first_script =
      std::find_if(thread.samples.begin(), thread.samples.end(),
                   [&](const Sample& sample) { return HasScriptFrame(profile, sample.stack); });
  const size_t start_up =
      first_script != thread.samples.end() ? first_script - thread.samples.begin() : 0;
  for (const Sample& sample : std::span(thread.samples).subspan(start_up)) {
    if (!is_candidate(sample) || is_unnamed[profile.CodeOf(sample.stack).function] == 0) {
      run = 0;
      continue;
    }
    run = address_of(sample) == before ? run + 1 : 1;
    before = address_of(sample);
    Dwelling& dwelling = dwellings[before];
    ++dwelling.ticks;
    dwelling.repeats += run > 1 ? 1 : 0;
    dwelling.longest_run = std::max(dwelling.longest_run, run);
  }
  for (Sample& sample : thread.samples) {
    if (!is_candidate(sample)) continue;
    const auto unnamed = dwellings.find(address_of(sample));
    if (unnamed != dwellings.end() ? unnamed->second.is_wait()
                                   : IsWaitForEvents(profile, profile.stacks.label(sample.stack)))
      sample.state = VmState::kIdle;
  }
}

void MarkWorkBetweenCallbacks(const Profile& profile, Thread& thread) {
  const auto is_candidate = [](const Sample& sample) {
    return sample.state == VmState::kIdle && sample.stack != StackTree::kRoot;
  };
  // One address can have several frames, and so several stacks, if code changed in between.
  const auto place_of = [&](StackId stack) {
    const Frame& leaf = profile.FrameOf(stack);
    return std::tuple(profile.stacks.parent(stack), leaf.code, leaf.offset);
  };
  HashMap<std::tuple<StackId, CodeId, uint64_t>, IdleInstruction> instructions;
  const Sample* before = nullptr;
  for (const Sample& sample : thread.samples) {
    if (is_candidate(sample)) {
      IdleInstruction& instruction = instructions[place_of(sample.stack)];
      ++instruction.ticks;
      if (before == nullptr ||
          (before->stack != StackTree::kRoot &&
           place_of(before->stack) == place_of(sample.stack)) ||
          (sample.time - before->time) / 4 > thread.interval) {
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
    // A wait is a system call, which the C library makes. So a C++ function is never one.
    const bool is_cpp = is_native && Contains(profile.strings[function.name], "::");
    if (is_cpp ||
        (!instructions[place_of(sample.stack)].is_wait() && !IsWaitForEvents(profile, leaf))) {
      sample.state = VmState::kExternal;
    }
  }
}

void MarkLogWriting(const Profile& profile, Thread& thread) {
  const Table<FrameId, LogRole> roles = ByFrame(profile, [&](const Code& code) {
    const Function& function = profile.functions[code.function];
    return function.kind == FunctionKind::kNative ? LogRoleOf(profile.strings[function.name])
                                                  : LogRole::kNone;
  });
  for (Sample& sample : thread.samples) {
    profile.PrefetchStackAfter(thread, sample);
    if (sample.stack == StackTree::kRoot || !IsBusy(sample.state)) continue;
    const LogRole role = roles[profile.stacks.label(sample.stack)];
    // A tick names only its innermost native function, so the caller of a general output function
    // is unknown. While V8 compiles, the only output is the log. In other states the same function
    // may be writing the program's own output.
    const bool is_compiling =
        sample.state == VmState::kBytecodeCompiler || sample.state == VmState::kCompiler;
    if (role == LogRole::kWritesLog || (role == LogRole::kWritesAnyStream && is_compiling))
      sample.state = VmState::kLogging;
  }
}

}  // namespace tickscope::internal
