#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "import/v8/code/oldest_records.h"
#include "import/v8/replay/log_health.h"
#include "import/v8/replay/stack_resolver.h"
#include "import/v8/scan/tick_parser.h"
#include "model/build/profile_builder.h"
#include "model/build/timing.h"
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
  };

  // Ticks and events outside `resolved_range` keep their time but touch no code.
  ThreadRecorder(Sources sources, TimeRange resolved_range)
      : from_(sources), resolved_range_(resolved_range) {}

  // `callers` are the tick's frames, outermost first.
  void AddTick(const Tick& tick, std::span<const uint64_t> callers, size_t line_bytes,
               uint64_t line);
  bool AddEvent(const Record& record);
  void SeeTime(Micros time);
  bool EndsBeforeProgram() const;  // Node had not reached its main script.
  bool has_ticks() const { return !thread_.samples.empty(); }

  void SeeCode(std::string_view name, Micros time);  // As it is created.

  void SetAskedInterval(Micros interval) { asked_interval_ = interval; }
  // From a `tickscope-interval` record: the interval of the log that this one was cut from.
  void SetIntervalOfWhole(Micros interval) { interval_of_whole_ = interval; }
  // From a `tickscope-weight` record: what the tick weighed there.
  void SetWeightOfNextTick(Micros weight) { weights_of_whole_[thread_.samples.size()] = weight; }

  // Call it once native frames have names. With `corrects_states`, the ticks whose VM state is
  // known to mislead get a better one.
  Thread Finish(bool corrects_states) &&;

 private:
  StackId AddCallerFromTop(const Tick& tick, StackId stack, Sample& sample);
  void TranslateStates();
  Micros ChooseInterval(const Sampling& sampling) const;
  StringId InternText(std::string_view logged);

  Sources from_;
  TimeRange resolved_range_;
  Thread thread_;
  std::optional<TimeRange> seen_times_;
  std::optional<Micros> asked_interval_;
  std::optional<Micros> interval_of_whole_;
  std::map<size_t, Micros> weights_of_whole_;  // By the index of the tick.
  std::vector<Micros> work_without_ticks_;     // When code was created long after a tick.
  uint64_t code_before_main_script_ = 0;
  bool has_main_script_ = false;
  bool last_stack_is_reusable_ = false;
  std::array<uint64_t, 256> first_line_of_state_{};
};

}  // namespace tickscope::internal
