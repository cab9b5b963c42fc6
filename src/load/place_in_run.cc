#include "load/place_in_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text/strings.h"
#include "load/add_requests.h"
#include "model/build/crop.h"
#include "model/build/silences.h"
#include "run_folder/loop_file.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

// The URL of the first script in the log that is the user's, not the engine's or the recorder's.
std::string_view FirstOwnScript(const Profile& profile) {
  const auto is_own = [](std::string_view url) {
    return (url.starts_with('/') || StartsWithDrive(url) || url.starts_with("file:")) &&
           !IsRecorderScript(url);
  };
  for (const Script& script : profile.scripts) {
    if (is_own(profile.strings[script.url])) return profile.strings[script.url];
  }
  // A .cpuprofile lists no scripts, but its functions name theirs.
  for (const Function& function : profile.functions) {
    if (is_own(profile.strings[function.file])) return profile.strings[function.file];
  }
  return {};
}

void DelayThread(Thread& thread, Micros delay) {
  thread.start += delay;
  thread.end += delay;
  for (Sample& sample : thread.samples) sample.time += delay;
  for (Gap& gap : thread.gaps) gap = {gap.start + delay, gap.end + delay, gap.kind};
  for (Event& event : thread.events) event.time += delay;
  for (Deopt& deopt : thread.deopts) deopt.time += delay;
  for (IcMiss& miss : thread.ic_misses) {
    if (miss.time) *miss.time += delay;
  }
  for (ScriptLoad& load : thread.script_loads) load.time += delay;
  for (LoopTurn& turn : thread.loop_turns) turn.time += delay;
  if (thread.loop_mark) thread.loop_mark->time += delay;
  thread.has_common_clock = true;
}

void CountRecorderAsLogging(Profile& profile) {
  Table<FunctionId, uint8_t> is_recorders;
  for (const Function& function : profile.functions)
    is_recorders.Add(IsRecorderScript(profile.strings[function.file]) ? 1 : 0);
  if (!IsAmong(1, is_recorders)) return;
  Table<StackId, uint8_t> is_in_recorder(profile.stacks.size());
  for (StackId stack : profile.stacks.ids()) {
    if (stack == StackTree::kRoot) continue;
    is_in_recorder[stack] =
        is_in_recorder[profile.stacks.parent(stack)] | is_recorders[profile.CodeOf(stack).function];
  }
  for (Thread& thread : profile.threads) {
    for (Sample& sample : thread.samples) {
      if (is_in_recorder[sample.stack] != 0 && IsBusy(sample.state))
        sample.state = VmState::kLogging;
    }
  }
}

// Reads the file in which the recorder listed the turns of this thread's event loop. That file also
// gives Node's version, a worker's name, a crash, and any workers that could not be recorded.
void AddLoopFile(const RecordedRun& run, ProcessRecord& process, Thread& thread, bool& lacks_part,
                 Notes& notes) {
  if (!thread.loop_mark) return;
  const std::string name = thread.loop_mark->name + ".jsonl";
  const std::optional<std::string> text = ReadFileOfRun(run, name, notes);
  auto file = text ? ParseLoopFile(*text, run.other_paths.at(name), notes) : std::nullopt;
  if (!file) return;
  process.runtime_version = file->node_version;
  if (!file->thread_name.empty()) {
    thread.name = fmt::format("{} {}{}", NameOf(thread.role), file->thread_name,
                              thread.script.empty() ? "" : " (" + thread.script + ")");
  }
  process.has_crashed |= file->has_crashed;
  for (const std::string& error : file->unrecorded_workers) {
    lacks_part = true;
    notes.Add(
        "unrecorded-worker",
        fmt::format("a worker is missing, and so are the other threads' ticks while it started, "
                    "because it could not have opened a log ({}); {}",
                    error,
                    error == "EMFILE" ? "raise `ulimit -n`"
                                      : "the folder must stay writable to the program"),
        {run.folder});
  }
  thread.loop_turns = std::move(file->turns);
  for (LoopTurn& turn : thread.loop_turns) {
    turn.time += thread.loop_mark->time;
    if (turn.due) *turn.due += thread.loop_mark->time;
  }
}

// Lengthens the thread to `end` with a gap. A thread that is killed while it waits, as a quiet
// server is, never writes the tick that ends the wait, so its log ends long before the thread did.
void ExtendThread(Thread& thread, Micros end, Gap::Kind kind) {
  if (end <= thread.end) return;
  thread.gaps.push_back({thread.end, end, kind});
  thread.end = end;
}

// Uses loop turns and processor readings to judge the times at which the log has no ticks.
void AddWhatRecorderSaw(const RecordedRun& run, const RecordedLog& log, Thread& thread) {
  const auto& readings = log.record->cpu;
  const bool has_readings = !log.is_worker && readings && !readings->empty();
  if (run.is_cut_short()) {
    std::erase_if(thread.loop_turns, [&](const LoopTurn& turn) { return turn.time > thread.end; });
    if (has_readings) ExtendThread(thread, readings->back().time, Gap::Kind::kUnsampled);
    return;
  }
  std::vector<Micros> turns;
  turns.reserve(thread.loop_turns.size());
  for (const LoopTurn& turn : thread.loop_turns) turns.push_back(turn.time);
  const Micros last_seen =
      std::max(turns.empty() ? 0 : turns.back(), has_readings ? readings->back().time : 0);
  // The added time counts as idle only if there are processor readings, which SettleSilences() can
  // check it against.
  ExtendThread(thread, last_seen, has_readings ? Gap::Kind::kIdle : Gap::Kind::kSilenced);
  MarkSilencesWithWork(thread, turns, /*engine_marks_waits=*/true);
  SettleSilences(thread, has_readings ? *readings : std::span<const CpuReading>());
}

}  // namespace

void PlaceInRun(const RecordedRun& run, const RecordedLog& log, bool corrects_states,
                std::span<const std::optional<Micros>> tick_times, Profile& profile, Notes& notes) {
  const std::string script(BaseName(ReadableName(
      log.is_worker || log.process.script.empty() ? FirstOwnScript(profile) : log.process.script)));
  profile.lacks_part |= run.is_cut_short() || run.is_unfinished();
  if (log.process.has_maglev_turned_off && profile.measure.is_time() &&
      notes.Find("maglev-off") == nullptr) {
    notes.Add("maglev-off",
              "this Node's Maglev compiler keeps no source positions, so it was turned off, and "
              "warm code ran somewhat slower; Node 24.20 and later keep them, and `node --maglev` "
              "keeps it on");
  }
  if (corrects_states) CountRecorderAsLogging(profile);
  for (Thread& thread : profile.threads) {
    thread.process_id = log.process.process_id;
    // The outside sampler knows each thread's role, but not which script a worker began with.
    if (!thread.is_attached) thread.role = log.is_worker ? ThreadRole::kWorker : ThreadRole::kMain;
    if (!thread.is_attached || thread.is_main()) {
      thread.script = script;
      thread.name = Trim(fmt::format("{} {}", NameOf(thread.role), thread.script));
    }
    thread.process = log.record;
    thread.logs_deopts = log.process.logs_deopts;
    thread.epoch = run.file.started_ms * 1000 + (thread.has_times ? 0 : log.opened);
    if (!thread.has_times) continue;
    DelayThread(thread, log.opened);
    AddLoopFile(run, *log.record, thread, profile.lacks_part, notes);
    if (thread.sampler == SamplerKind::kV8) AddWhatRecorderSaw(run, log, thread);
  }
  AddRequests(run, tick_times, profile, notes);
  for (Thread& thread : profile.threads) {
    if (thread.has_times && !run.file.options.window.is_everything())
      CropThread(thread, run.file.options.window);
  }
  for (Code& code : profile.code) {
    if (code.born != 0) code.born += log.opened;
  }
}

}  // namespace tickscope::internal
