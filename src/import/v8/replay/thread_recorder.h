#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "import/addresses/tick_stacks.h"
#include "import/v8/code/oldest_records.h"
#include "import/v8/replay/early_frames.h"
#include "import/v8/replay/log_health.h"
#include "import/v8/scan/tick_parser.h"
#include "model/build/thread_builder.h"
#include "model/time_range.h"

namespace tickscope::internal {

// Turns the ticks and events of one log into a Thread.
class ThreadRecorder {
 public:
  struct Sources {
    ProfileBuilder& builder;
    Dialect& dialect;
    CodeTracker& code;
    StackResolver& stacks;
    const OldestRecords& oldest;
    LogHealth& health;
    SerialQueue& follow_ups;
    std::vector<uint64_t>* tick_addresses;  // See ImportOptions.
  };

  // Ticks and events outside `resolved_range` keep their times, but their addresses are not
  // resolved. That is how `rewrite` learns which code a range needs.
  ThreadRecorder(Sources sources, const std::string& file, TimeRange resolved_range)
      : from_(sources), resolved_range_(resolved_range), builder_(sources.builder, file) {}

  // Reserves room for what a log of this size usually holds. Call it before the first tick.
  void ExpectBytes(uint64_t bytes);

  // `callers` are the tick's frames, outermost first.
  void AddTick(const Tick& tick, std::span<const uint64_t> callers, const FoundFrames& found,
               size_t line_bytes, uint64_t line);

  // Returns false if the record is malformed.
  bool AddEvent(const Record& record);

  // Takes the name, tier marker and time of each code-creation record that has a time.
  void SeeCode(std::string_view name, std::string_view marker, Micros time);

  ThreadBuilder& builder() { return builder_; }
  bool has_ticks() const { return !thread_.samples.empty(); }
  Micros asked_interval() const { return asked_interval_.value_or(kAssumedInterval); }

  // Whether this is a log of Node that ends before Node reaches its main script.
  bool EndsBeforeProgram() const;

  void SetAskedInterval(Micros interval) { asked_interval_ = interval; }
  // From a `tickscope-interval` record: the interval of the log that this one was cut from.
  void SetIntervalOfWhole(Micros interval) { interval_of_whole_ = interval; }

  // Gives each tick the VmState of its logged number, and reports unknown numbers to LogHealth.
  // Call it at the end: a log without a version may show its era only after its first ticks.
  void TranslateStates();

  // Adds the thread to the profile, as ThreadBuilder::Finish() does. Call TranslateStates() first.
  // With `corrects_states`, the ticks whose VM state is known to mislead get a better one.
  Thread& Finish(bool corrects_states) &&;

 private:
  FrameId CallerFromTop(const Tick& tick, Sample& sample);
  StringId InternText(std::string_view logged);

  Sources from_;
  TimeRange resolved_range_;
  ThreadBuilder builder_;
  Thread& thread_ = builder_.thread();
  TickStacks stacks_{from_.builder, from_.stacks, from_.follow_ups};
  std::optional<Micros> asked_interval_;
  std::optional<Micros> interval_of_whole_;
  uint64_t code_before_main_script_ = 0;
  bool has_main_script_ = false;
  bool last_stack_is_reusable_ = false;
  std::array<uint64_t, 256> first_line_of_state_{};
};

}  // namespace tickscope::internal
