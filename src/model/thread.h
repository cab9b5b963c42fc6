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
#include "model/requests.h"
#include "model/vocabulary.h"

// The rows of a profile that describe what happened: each thread with its samples, gaps and events.

namespace tickscope::internal {

// One tick, or several with the same stack if the input gives only sums.
struct Sample {
  Micros time = 0;    // When it was taken. It stands for the time just before.
  Amount amount = 0;  // What all its ticks together weigh, in the profile's unit; 0 when idle.
  StackId stack{};    // Never the empty stack.
  uint32_t ticks = 1;
  // Set if the word on top of the machine stack pointed into generated code that is not a
  // function's. That code is not a frame of the stack. It is kept because V8's report numbers code
  // of equal names in the order in which it first meets them, here included.
  CodeId stack_top = kNo<CodeId>;
  VmState state = VmState::kJs;
  uint8_t logged_state = 0;          // V8's own number for the state, before any correction.
  bool in_callback : 1 = false;      // The leaf's caller is an embedder's callback.
  bool caller_from_top : 1 = false;  // The leaf's caller came from a register or the stack's top.
  bool is_live : 1 = false;          // For an allocation: the object was still held at the end.
  uint16_t route : 13 = 0;           // 1 more than its index in RequestLog::routes; 0 for none.
};

// A stretch of a thread's time that no busy or logging tick accounts for.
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

// A record other than a tick whose position among the ticks matters.
struct Event {
  enum class Kind : uint8_t {
    kTimerStart,
    kTimerEnd,
    kTimerSpan,     // V8 3.15 logs a timer once, when it ends, with its start and duration.
    kDeopt,         // The nth such event is Thread::deopts[n].
    kClockRead,     // Date.now().
    kRuntimeTimer,  // Labels the samples after it. Has no time.
  };
  Kind kind = Kind::kTimerStart;
  StringId name{};
  Micros time = 0;
  Micros duration = 0;
  size_t samples_before = 0;
};

// The name of the timer that spans one task of a browser's event loop.
inline constexpr std::string_view kTaskTimerName = "RunTask";

// A deoptimisation. Before V8 5.9 only its time and code size are known.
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

// An inline cache became polymorphic (P), megamorphic (N) or generic (G), or missed while it was in
// one of these states.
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

// The recorder compiles an empty script when it starts to watch a thread's event loop. In the log,
// that script's name identifies the file that lists the loop's turns, and the time of its record is
// the zero of that file's clock.
struct LoopMark {
  std::string name;
  Micros time = 0;
};
inline constexpr std::string_view kLoopMarkPrefix = "tickscope-loop-";

// V8 has compiled the top-level code of a script or module.
struct ScriptLoad {
  Micros time = 0;
  StringId url{};
};

// Which sampler took a thread's samples. That decides what a frame's offset says about bytecode.
enum class SamplerKind : uint8_t {
  kOther,  // The offset says nothing.
  // The innermost frame's offset is stale. The running bytecode handler gives the opcode.
  kV8,
  // The offset is a bytecode index in every tier, or kNoBytecodeIndex.
  kJavaScriptCore,
  kEmbedded,  // The offset is exact.
};

// What a merged profile keeps of the profiles that were added up in it, beside their samples.
struct MergedTotals {
  int64_t profiles = 0;
  Micros idle = 0;
  Micros unsampled = 0;
  Micros logging = 0;
  int64_t crashed = 0;  // The profiles in which a process or a worker died of an exception.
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
  // Ticks that were due but not taken, if the sampler counts those.
  uint64_t lost_ticks = 0;

  bool has_times = false;  // Otherwise every time below is 0, and only durations mean something.
  Micros start = 0;        // Its samples and gaps fill the time from here to `end`.
  Micros end = 0;
  // The usual time between ticks while it was busy. If the profile does not measure time, this is
  // the amount that one event of the sampler stands for, such as 512 KiB in a heap profile.
  Amount interval = 1000;
  // Times count from the start of a recorded run, or of a file with several threads, and so compare
  // with those of its other threads.
  bool has_common_clock = false;
  // The time since 1970 at which its clock was 0, or at which it began if it has no times.
  std::optional<Micros> epoch;

  // A V8 log's are in the order of the log. Others are in order of time, if they have times.
  std::vector<Sample> samples;
  std::vector<Gap> gaps;  // In order of time.
  std::vector<Event> events;
  std::vector<Deopt> deopts;
  std::vector<IcMiss> ic_misses;
  std::vector<ScriptLoad> script_loads;  // In the order of the log.
  bool logs_ics = false;
  // Deoptimisations were logged, even if none happened.
  bool logs_deopts = false;
  // GC samples already have their callers, as in tickscope's own exports, so none are inferred.
  bool gc_callers_are_known = false;
  // Its samples are single allocations, in the order in which they were made, and have `is_live`.
  bool knows_live_samples = false;
  std::optional<MergedTotals>
      merged;  // Set if its samples are the sum that `tickscope merge` made.

  // From `tickscope run` and `attach`.
  std::shared_ptr<const ProcessRecord> process;  // Shared by the threads of one process.
  std::string script;  // The file name of the script that the thread ran; empty if not known.
  ThreadRole role = ThreadRole::kMain;
  bool is_attached = false;          // `attach` sampled it from outside, and found out its role.
  std::vector<LoopTurn> loop_turns;  // In order of time. Empty unless the loop was watched.
  std::optional<LoopMark> loop_mark;
  std::optional<RequestLog> request_log;

  bool is_main() const { return role == ThreadRole::kMain; }
};

}  // namespace tickscope::internal
