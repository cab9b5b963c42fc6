#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/string_pool.h"
#include "model/ids.h"
#include "model/vocabulary.h"

namespace tickscope::internal {

struct Sample {
  Micros time = 0;      // When it was taken. It stands for the time just before.
  Micros duration = 0;  // Of all its ticks together; 0 when idle.
  StackId stack{};      // Never the empty stack.
  uint32_t ticks = 1;
  // Generated code, not a function, that the word on top of the machine stack pointed into. It is
  // no frame, but V8's report numbers equal names in the order in which it meets them.
  CodeId stack_top = kNo<CodeId>;
  VmState state = VmState::kJs;
  uint8_t logged_state = 0;
  bool in_callback : 1 = false;      // The leaf's caller is an embedder's callback.
  bool caller_from_top : 1 = false;  // The leaf's caller came from a register or the stack's top.
};

// Time in which the sampler was silent.
struct Gap {
  enum class Kind : uint8_t { kIdle, kUnsampled };
  Micros start = 0;
  Micros end = 0;
  Kind kind = Kind::kIdle;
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

// What took a thread's samples. It decides what a frame's offset says about bytecode.
enum class SamplerKind : uint8_t {
  kOther,           // Nothing.
  kV8,              // In the innermost frame it is stale; the handler that runs gives the opcode.
  kJavaScriptCore,  // It is a bytecode index in every tier, or kNoBytecodeIndex.
  kEmbedded,        // It is exact.
};

// One isolate's log, or one thread of another format.
struct Thread {
  std::string input;    // The file it came from.
  std::string name;     // If the format names threads.
  std::string engine;   // "V8 13.6"; empty if not known.
  std::string runtime;  // "node", "deno"...; empty if not known.
  std::optional<int64_t> process_id;
  SamplerKind sampler = SamplerKind::kOther;
  uint64_t lost_ticks = 0;  // Due but not taken, where the sampler counts them.

  bool has_times = false;  // Otherwise every time below is 0, and only durations mean something.
  Micros start = 0;        // The first and last timestamps of any record.
  Micros end = 0;
  Micros interval = 1000;  // What a busy tick weighs.
  // Times count from the start of a recorded run, and so compare with those of its other threads.
  bool has_common_clock = false;

  std::vector<Sample> samples;  // In the order of the input.
  std::vector<Gap> gaps;
  std::vector<Event> events;
  std::vector<Deopt> deopts;
  std::vector<IcMiss> ic_misses;
  bool logs_ics = false;
  bool gc_callers_are_known = false;  // So none are inferred: an export has been through that.
};

}  // namespace tickscope::internal
