#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/string_pool.h"
#include "model/ids.h"
#include "model/measure.h"
#include "model/recording.h"
#include "model/vocabulary.h"

namespace tickscope::internal {

struct Sample {
  Micros time = 0;    // When it was taken. It stands for the time just before.
  Amount amount = 0;  // What all its ticks together weigh, in the profile's unit; 0 when idle.
  StackId stack{};    // Never the empty stack.
  uint32_t ticks = 1;
  // Generated code, not a function, that the word on top of the machine stack pointed into. It is
  // no frame, but V8's report numbers equal names in the order in which it meets them.
  CodeId stack_top = kNo<CodeId>;
  VmState state = VmState::kJs;
  uint8_t logged_state = 0;
  bool in_callback : 1 = false;      // The leaf's caller is an embedder's callback.
  bool caller_from_top : 1 = false;  // The leaf's caller came from a register or the stack's top.
};

// Time that no busy or logging tick stands for.
struct Gap {
  enum class Kind : uint8_t {
    kIdle,       // The event loop waited for events.
    kBlocked,    // The thread slept in Atomics.wait. That is idle time, but the loop cannot turn.
    kUnsampled,  // The sampler was late, while the loop was not waiting.
    kSilenced,   // The sampler saw nothing, and the loop may have turned. It counts as unsampled.
  };
  Micros start = 0;
  Micros end = 0;
  Kind kind = Kind::kIdle;

  Micros length() const { return end - start; }
  bool counts_as_idle() const { return kind == Kind::kIdle || kind == Kind::kBlocked; }
};

// A record that matters by its place among the ticks.
struct Event {
  enum class Kind : uint8_t {
    kTimerStart,
    kTimerEnd,
    kTimerSpan,     // V8 3.15 logs a timer once, when it ends, with its start and duration.
    kDeopt,         // The thread's deopts are in the same order.
    kClockRead,     // Date.now().
    kRuntimeTimer,  // Labels the samples after it. Has no time.
  };
  Kind kind = Kind::kTimerStart;
  StringId name{};
  Micros time = 0;
  Micros duration = 0;
  size_t samples_before = 0;
};

// Before V8 5.9 only the time and size are known.
struct Deopt {
  Micros time = 0;
  uint64_t code_size = 0;
  CodeId code = kNo<CodeId>;
  int64_t inlining_id = -1;
  int64_t script_offset = -1;
  StringId kind{};
  StringId position{};  // "<file:line:column>", then " inlined at <...>" for each caller.
  StringId reason{};
};

// An inline cache that became, or missed while, polymorphic (P), megamorphic (N) or generic (G).
struct IcMiss {
  std::optional<Micros> time;
  FrameId frame{};
  uint32_t line = 0;
  uint32_t column = 0;
  StringId type{};  // "LoadIC", "KeyedStoreIC"...
  StringId key{};
  uint64_t map = 0;  // The address of the receiver's shape.
  char state = 'P';
};

// The recorder compiles an empty script when it starts to watch a thread's event loop. That
// script's record in the log names the file of the loop's turns, and says when their clock was 0.
struct LoopMark {
  std::string name;
  Micros time = 0;
};
inline constexpr std::string_view kLoopMarkPrefix = "tickscope-loop-";

// What took a thread's samples. It decides what a frame's offset says about bytecode.
enum class SamplerKind : uint8_t {
  kOther,           // Nothing.
  kV8,              // In the innermost frame it is stale; the handler that runs gives the opcode.
  kJavaScriptCore,  // It is a bytecode index in every tier, or kNoBytecodeIndex.
  kEmbedded,        // It is exact.
};

// One isolate's log, or one thread of another format.
struct Thread {
  std::string input;              // The file it came from.
  std::string name;               // If the format names threads.
  std::string engine;             // "V8 13.6"; empty if not known.
  std::string engine_build;       // "13.6.233.17-node.49"; empty if not known.
  std::string runtime;            // "node", "deno"...; empty if not known.
  std::optional<int> v8_version;  // 100 * major + minor, so V8 6.2 is 602. Only if a log states it.
  std::optional<int64_t> process_id;
  SamplerKind sampler = SamplerKind::kOther;
  uint64_t lost_ticks = 0;  // Due but not taken, where the sampler counts them.

  bool has_times = false;  // Otherwise every time below is 0, and only durations mean something.
  Micros start = 0;        // Its samples and gaps fill the time from here to `end`.
  Micros end = 0;
  // The usual time between ticks while it was busy. If the profile does not measure time, this is
  // the amount that one event of the sampler stands for, such as 512 KiB in a heap profile.
  Amount interval = 1000;
  // Times count from the start of a recorded run, and so compare with those of its other threads.
  bool has_common_clock = false;

  std::vector<Sample> samples;  // In the order of the input.
  std::vector<Gap> gaps;        // In order of time.
  std::vector<Event> events;
  std::vector<Deopt> deopts;
  std::vector<IcMiss> ic_misses;
  bool logs_ics = false;
  bool logs_deopts = false;           // Known to, even if nothing was deoptimised.
  bool gc_callers_are_known = false;  // So none are inferred: an export has been through that.

  // From `tickscope run`.
  std::shared_ptr<const ProcessRecord> process;  // Shared by the threads of one process.
  std::string script;  // The file name of the script that the thread ran; empty if not known.
  bool is_worker = false;
  std::vector<LoopTurn> loop_turns;  // In order of time. Empty unless the loop was watched.
  std::optional<LoopMark> loop_mark;
};

}  // namespace tickscope::internal
