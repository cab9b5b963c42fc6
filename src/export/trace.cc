#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/hash_map.h"
#include "base/text/json_writer.h"
#include "base/text/strings.h"
#include "export/export_parts.h"
#include "export/exporters.h"
#include "formats/function_label.h"

namespace tickscope::internal {
namespace {

// A time for which one call stayed on the stack.
struct CallSlice {
  Micros start = 0;
  Micros end = 0;
  uint64_t ticks = 0;
  ViewFunctionId function{};
};

// Joins the busy samples of a thread into slices, callers before callees. Slices keep their real
// times, so that they line up with the timers. A tick covers the time since the tick before it,
// unless the sampler was silent for much longer than the tick's weight.
std::vector<CallSlice> SliceSamples(const View& view, const ViewThread& selected) {
  const Thread& thread = *selected.row;
  const std::span<const ViewSample> samples = selected.samples;
  // Where filters have dropped a sample, its neighbour must not take its time for jitter.
  const Micros jitter =
      samples.size() == thread.samples.size() ? thread.interval : thread.interval / 2;
  std::vector<CallSlice> slices;
  std::vector<size_t> open;
  Micros now = thread.start;
  uint64_t ticks = 0;
  const auto leave = [&](PathId /*path*/) {
    CallSlice& slice = slices[open.back()];
    slice.end = now;
    slice.ticks = ticks - slice.ticks;
    open.pop_back();
  };
  const auto enter = [&](PathId path) {
    open.push_back(slices.size());
    slices.push_back({now, now, ticks, view.FunctionIdAt(path)});
  };
  PathCursor cursor(view.paths);
  for (const ViewSample& sample : samples) {
    const Micros start = IsBusy(sample.state()) ? sample.time() - sample.amount() : sample.time();
    if (!IsBusy(sample.state()) || (thread.has_times && start - now > jitter)) {
      cursor.MoveTo(PathTree::kRoot, leave, enter);
      now = std::max(now, start);
    }
    if (!IsBusy(sample.state())) continue;
    cursor.MoveTo(sample.path, leave, enter);
    now = std::max(now + 1, thread.has_times ? sample.time() : now + sample.amount());
    ticks += sample.ticks();
  }
  cursor.MoveTo(PathTree::kRoot, leave, enter);
  return slices;
}

class TraceWriter {
 public:
  TraceWriter(const View& view, Sink& out) : view_(view), profile_(*view.profile), out_(out) {
    for (const SourceFunction& function : view.functions) {
      std::string text = fmt::format(R"(,"name":{},"cat":"{}","args":{{)",
                                     JsonString(DistinctName(function)), NameOf(function.category));
      if (!function.file.empty()) text += fmt::format(R"("file":{},)", JsonString(function.file));
      if (function.line != 0) text += fmt::format(R"("line":{},)", function.line);
      slice_texts_.Add(text + "\"ticks\":");
    }
  }

  void Write() {
    out_.Write(R"({"displayTimeUnit":"ms","traceEvents":[)");
    for (const ViewThread& selected : view_.threads) {
      const Thread& thread = *selected.row;
      // Threads of an unknown process get one each, with a number that no real one has.
      constexpr int64_t kFirstMadeUpProcess = 10'000'000;
      const int64_t process = thread.process_id.value_or(kFirstMadeUpProcess + Index(selected.id));
      track_ = fmt::format(R"({{"pid":{},"tid":{},"ph":")", process, Index(selected.id) + 1);
      if (named_processes_.insert(process).second)
        WriteName("process_name", thread.runtime.empty() ? BaseName(thread.input) : thread.runtime);
      WriteName("thread_name", ThreadTitle(selected));
      WriteSlices(selected);
      WriteRestingTicks(selected);
      WriteTimers(thread);
      WriteDeopts(thread);
    }
    out_.Write("\n]}\n");
  }

 private:
  // The caller adds the other fields and the closing brace.
  void BeginEvent(char phase, Micros time) {
    out_.Write(std::exchange(is_first_, false) ? "\n" : ",\n");
    out_.Write(track_);
    out_.Write(phase);
    out_.Write(R"(","ts":)");
    JsonWriter(out_).Value(time);
  }

  void WriteName(std::string_view what, std::string_view name) {
    BeginEvent('M', 0);
    out_.Print(R"(,"name":"{}","cat":"__metadata","args":{{"name":{}}}}})", what, JsonString(name));
  }

  void WriteSlices(const ViewThread& selected) {
    for (const CallSlice& slice : SliceSamples(view_, selected)) {
      BeginEvent('X', slice.start);
      out_.Write(R"(,"dur":)");
      JsonWriter(out_).Value(slice.end - slice.start);
      out_.Write(slice_texts_[slice.function]);
      JsonWriter(out_).Value(slice.ticks);
      out_.Write("}}");
    }
  }

  // Idle and logging ticks take no time, so they are instants.
  void WriteRestingTicks(const ViewThread& selected) {
    for (const ViewSample& sample : selected.samples) {
      if (IsBusy(sample.state())) continue;
      BeginEvent('I', sample.time());
      out_.Print(R"x(,"s":"t","name":"({0})","cat":"{0}","args":{{"in":{1},"ticks":{2}}}}})x",
                 NameOf(sample.state()), JsonString(view_.FunctionAt(sample.path).name),
                 sample.ticks());
    }
  }

  // Timers nest neither with calls nor, when V8 runs them on other threads, with each other. Only
  // asynchronous events may overlap so.
  void WriteTimer(StringId name, Micros start, Micros end) {
    start = std::max(start, view_.filter.range.start);
    end = std::min(end, view_.filter.range.end);
    if (end < start) return;
    const std::string rest = fmt::format(R"(,"name":{},"cat":"timer","id":"0x{:x}","args":{{}}}})",
                                         JsonString(profile_.strings[name]), ++timer_count_);
    BeginEvent('b', start);
    out_.Write(rest);
    BeginEvent('e', end);
    out_.Write(rest);
  }

  void WriteTimers(const Thread& thread) {
    struct Timer {
      StringId name;
      Micros start;
      Micros end;
    };
    std::vector<Timer> timers;
    HashMap<StringId, std::vector<size_t>> running;
    for (const Event& event : thread.events) {
      if (event.kind == Event::Kind::kTimerSpan) {
        timers.push_back({event.name, event.time, event.time + event.duration});
      } else if (event.kind == Event::Kind::kTimerStart) {
        running[event.name].push_back(timers.size());
        timers.push_back({event.name, event.time, thread.end});
      } else if (event.kind == Event::Kind::kTimerEnd && !running[event.name].empty()) {
        timers[running[event.name].back()].end = event.time;
        running[event.name].pop_back();
      }
    }
    for (const Timer& timer : timers) WriteTimer(timer.name, timer.start, timer.end);
  }

  void WriteDeopts(const Thread& thread) {
    for (const Deopt& deopt : thread.deopts) {
      if (!view_.filter.range.Contains(deopt.time)) continue;
      const std::string_view function =
          deopt.code == kNo<CodeId>
              ? kUnknownName
              : profile_.strings[profile_.functions[profile_.code[deopt.code].function].name];
      BeginEvent('I', deopt.time);
      out_.Print(R"(,"s":"t","name":"deoptimisation","cat":"deopt",)"
                 R"("args":{{"function":{},"kind":{},"reason":{},"position":{}}}}})",
                 JsonString(function), JsonString(profile_.strings[deopt.kind]),
                 JsonString(profile_.strings[deopt.reason]),
                 JsonString(Latin1AsUtf8(profile_.strings[deopt.position])));
    }
  }

  const View& view_;
  const Profile& profile_;
  Sink& out_;
  Table<ViewFunctionId, std::string> slice_texts_;
  std::set<int64_t> named_processes_;
  std::string track_;  // How each event of the current thread starts.
  uint64_t timer_count_ = 0;
  bool is_first_ = true;
};

}  // namespace

void ExportTrace(const View& view, Sink& out, Notes& notes) {
  RequireTime(view, "trace");
  for (const ViewThread& selected : view.threads) {
    const Thread& thread = *selected.row;
    if (!thread.has_times && !thread.samples.empty()) {
      notes.Add("no-times", "its samples have no times, so their order in the trace means nothing",
                {thread.input});
    } else if (!thread.has_common_clock && view.threads.size() > 1 &&
               &selected == &view.threads.back()) {
      notes.Add(
          "separate-clocks",
          "each thread is on its own clock in the trace; `tickscope run` records a common one");
    }
  }
  TraceWriter(view, out).Write();
}

}  // namespace tickscope::internal
