#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "model/profile_builder.h"
#include "model/time_range.h"
#include "v8log/replay/log_health.h"
#include "v8log/replay/oldest_records.h"
#include "v8log/replay/stack_resolver.h"
#include "v8log/scan/tick_parser.h"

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
  };

  // Ticks and events outside `resolved_range` keep their time but touch no code.
  ThreadRecorder(Sources sources, TimeRange resolved_range)
      : from_(sources), resolved_range_(resolved_range) {}

  // `callers` are the tick's frames, outermost first.
  void AddTick(const Tick& tick, std::span<const uint64_t> callers, size_t line_bytes,
               uint64_t line);
  bool AddEvent(const Record& record);
  void SeeTime(Micros time);

  // The interval that V8 was asked for, and one that the log insists on.
  void SetNominalInterval(Micros interval) { nominal_interval_ = interval; }
  void FixInterval(Micros interval) { fixed_interval_ = interval; }

  Thread Finish() &&;

 private:
  StackId AddCallerFromTop(const Tick& tick, StackId stack, Sample& sample);
  void TranslateStates();
  StringId InternText(std::string_view logged);

  Sources from_;
  TimeRange resolved_range_;
  Thread thread_;
  std::optional<TimeRange> seen_times_;
  Micros nominal_interval_ = 1000;
  std::optional<Micros> fixed_interval_;
  bool last_stack_is_reusable_ = false;
  std::array<uint64_t, 256> first_line_of_state_{};
};

}  // namespace tickscope::internal
