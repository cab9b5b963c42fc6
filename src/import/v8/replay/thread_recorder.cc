#include "import/v8/replay/thread_recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text/strings.h"
#include "import/v8/records/code_record.h"
#include "import/v8/records/event_record.h"
#include "import/v8/scan/framing.h"
#include "model/build/silences.h"

namespace tickscope::internal {

// Room that is never used costs only address space, whereas growing copies a table to new memory.
void ThreadRecorder::ExpectBytes(uint64_t bytes) {
  constexpr uint64_t kMostExpected = 256 << 20;
  // A power of two keeps the later growth, and so the peak of memory, as it is without a size.
  const size_t size = std::bit_ceil(std::min(bytes, kMostExpected));
  thread_.samples.reserve(size / 512);
  from_.builder.profile().frames.Reserve(size / 2048);
  stacks_.Expect(size / 512, size / 128);
}

void ThreadRecorder::AddTick(const Tick& tick, std::span<const uint64_t> callers,
                             const FoundFrames& found, size_t line_bytes, uint64_t line) {
  from_.dialect.tick_layout = tick.layout;
  if (tick.overflow) from_.health.Observe(Symptom::kOverflow, line);
  if (first_line_of_state_[tick.state] == 0) first_line_of_state_[tick.state] = line;
  if (tick.has_time()) {
    if (!thread_.samples.empty() && tick.time < thread_.samples.back().time)
      from_.health.Observe(Symptom::kTimeRunsBackwards, line);
    thread_.has_times |= tick.time != 0;
    builder_.SeeTime(tick.time);
  }
  Sample sample{.time = tick.time, .logged_state = tick.state};
  const bool is_resolved = resolved_range_.Contains(tick.time);
  // If V8 cut the line, its last address may be incomplete.
  const bool is_cut =
      !callers.empty() &&
      (tick.ends_in_fragment || (line_bytes == kCutRecordBytes && from_.dialect.is_quoted()));
  if (is_resolved) {
    const size_t unchanged = last_stack_is_reusable_ && !is_cut ? tick.shared_frames : 0;
    stacks_.SetCallers(callers.subspan(is_cut ? 1 : 0), unchanged, found.new_callers,
                       is_cut || callers.size() == from_.dialect.frame_limit());
    const FrameId last_caller =
        tick.top != 0 || tick.external ? CallerFromTop(tick, sample) : kNo<FrameId>;
    stacks_.EndTick(last_caller, from_.stacks.FrameAt(tick.pc, false, found.leaf));
  } else {
    stacks_.EndTick(kNo<FrameId>, kNo<FrameId>);
  }
  if (!callers.empty()) last_stack_is_reusable_ = is_resolved && !is_cut;
  builder_.AddTick(sample);
  if (from_.tick_addresses != nullptr) from_.tick_addresses->push_back(tick.pc);
}

// A stack walk misses the direct caller of code that has built no frame. This returns that caller
// if the tick's extra word gives it away, or else kNo.
FrameId ThreadRecorder::CallerFromTop(const Tick& tick, Sample& sample) {
  Profile& profile = from_.builder.profile();
  const auto& logged = from_.code.store().code;
  FrameId caller = kNo<FrameId>;
  if (tick.external) {
    sample.in_callback = true;
    caller = from_.stacks.FrameAt(tick.top, true);
  } else if (tick.layout == TickLayout::kFunction && from_.oldest.has_closures()) {
    // The running closure is the caller of a stub, which has no frame of its own.
    const auto function = from_.oldest.CodeOfClosure(tick.top);
    const auto leaf = from_.code.Find(tick.pc);
    if (function && logged[*function].is_function && leaf && !logged[leaf->code].is_function) {
      caller = from_.builder.InternFrame(
          {.code = from_.code.RowOf(*function, profile), .is_caller = true});
    }
  } else if (const auto top = from_.code.Find(tick.top)) {
    // A return address into a function means that its callee has not built a frame.
    if (logged[top->code].sfi != kNo<SfiId>) {
      caller = from_.stacks.FrameAt(tick.top, true);
    } else {
      sample.stack_top = from_.code.RowOf(top->code, profile);
    }
  }
  sample.caller_from_top = caller != kNo<FrameId> && !tick.external;
  return caller;
}

bool ThreadRecorder::AddEvent(const Record& record) {
  const auto event = ParseEventRecord(record);
  if (!event) return false;
  if (event->time) builder_.SeeTime(*event->time);
  const bool is_resolved = !event->time || resolved_range_.Contains(*event->time);
  if (record.kind == RecordKind::kIc) {
    thread_.logs_ics = true;
    if (is_resolved && Contains("PNG", {&event->new_state, 1})) {
      thread_.ic_misses.push_back({event->time, from_.stacks.FrameAt(event->address, true),
                                   event->line, event->column, from_.builder.Intern(record.name()),
                                   InternText(event->name), event->map, event->new_state});
    }
    return true;
  }
  if (event->kind == Event::Kind::kDeopt) {
    const auto code = is_resolved ? from_.code.StartingAt(event->address) : std::nullopt;
    thread_.deopts.push_back({*event->time, event->code_size,
                              code ? from_.code.RowOf(*code, from_.builder.profile()) : kNo<CodeId>,
                              event->inlining_id, event->script_offset, InternText(event->name),
                              InternText(event->position), InternText(event->reason)});
  }
  if (event->kind == Event::Kind::kTimerSpan) builder_.SeeTime(*event->time + event->duration);
  thread_.events.push_back({event->kind, InternText(event->name), event->time.value_or(0),
                            event->duration, thread_.samples.size()});
  return true;
}

StringId ThreadRecorder::InternText(std::string_view logged) {
  return from_.builder.Intern(Unescape(logged, from_.dialect.escapes()));
}

void ThreadRecorder::SeeCode(std::string_view name, std::string_view marker, Micros time) {
  builder_.SeeWork(time, asked_interval());
  if (!has_main_script_) {
    has_main_script_ = Contains(name, "internal/main/");
    ++code_before_main_script_;
  }
  constexpr std::string_view kTopLevel = ":1:1";
  if (!ConsumePrefix(name, " ")) return;
  if (name.starts_with(kLoopMarkPrefix)) {
    thread_.loop_mark = {std::string(TakeUntil(name, ':')), time};
  } else if (marker == "~" && name.ends_with(kTopLevel) && !name.starts_with("node:")) {
    name.remove_suffix(kTopLevel.size());
    thread_.script_loads.push_back({time, from_.builder.Intern(DecodePath(name, from_.dialect))});
  }
}

void ThreadRecorder::TranslateStates() {
  std::array<VmState, 256> states{};
  for (size_t logged = 0; logged < states.size(); ++logged) {
    if (first_line_of_state_[logged] == 0) continue;
    const auto state = from_.dialect.StateOf(logged);
    states[logged] = state.value_or(VmState::kOther);
    if (!state)
      from_.health.Observe(Symptom::kUnfamiliar, first_line_of_state_[logged],
                           fmt::format("VM state {}", logged));
  }
  for (Sample& sample : thread_.samples) sample.state = states[sample.logged_state];
}

// A whole log of Node starts with all of V8's builtins, and from Node 12 it goes on to a script in
// internal/main/. Counting the builtins rules out logs that lack their head or were rewritten.
bool ThreadRecorder::EndsBeforeProgram() const {
  constexpr uint64_t kFewestBuiltins = 1000;
  return from_.dialect.is_node() && from_.dialect.version >= V8Version{7, 4} && !has_main_script_ &&
         code_before_main_script_ >= kFewestBuiltins;
}

Thread& ThreadRecorder::Finish(bool corrects_states) && {
  stacks_.Finish(thread_.samples);
  thread_.has_times |= !has_ticks() && builder_.has_seen_time();
  Thread& thread = std::move(builder_).Finish({.asked_interval = asked_interval_,
                                               .known_interval = interval_of_whole_,
                                               .marks_waits = from_.dialect.marks_waits(),
                                               .keeps_time = from_.dialect.is_embedded_sampler,
                                               .keeps_order = true,
                                               .corrects_states = corrects_states,
                                               .idles_between_callbacks = from_.dialect.is_node()});
  MarkSilencesAfterInspector(from_.builder.profile(), thread);
  if (EndsBeforeProgram()) MarkSilenceBeforeProgram(thread);
  return thread;
}

}  // namespace tickscope::internal
