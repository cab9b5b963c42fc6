#include "import/samples/samples_import.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "model/build/thread_builder.h"
#include "run_folder/json_lines.h"
#include "run_folder/sample_file.h"

namespace tickscope::internal {
namespace {

// Tells the user of the marked gaps that take more than a trifle of a thread's busy ticks.
void NoteGaps(const Profile& profile, const Thread& thread, const Origin& origin) {
  struct Gap {
    std::string_view frame;
    std::string_view kind;
    std::string_view explanation;
  };
  constexpr Gap kGaps[] = {{kUnreadableName, "unreadable-frames",
                            "have a frame that could not be read, mostly because V8 had moved its "
                            "code; it is shown as (unreadable)"},
                           {kKernelName, "kernel-time",
                            "were in the kernel, where only root may take a stack; they are shown "
                            "as (kernel), and `--method ptrace` finds their callers"}};
  constexpr size_t kFewestTicks = 10;
  for (const Gap& gap : kGaps) {
    const auto has_frame = profile.stacks.Inherit<uint8_t>([&](uint8_t outer, StackId stack) {
      const Function& function = profile.FunctionOf(stack);
      return outer != 0 ||
             (!IsScripted(function.kind) && profile.strings[function.name] == gap.frame);
    });
    size_t busy = 0;
    size_t marked = 0;
    for (const Sample& sample : thread.samples) {
      busy += IsBusy(sample.state) ? 1 : 0;
      marked += IsBusy(sample.state) ? has_frame[sample.stack] : 0;
    }
    if (marked >= kFewestTicks && marked >= busy / 100)
      origin.Note(gap.kind, fmt::format("{} of its {} samples {}", marked, busy, gap.explanation));
  }
}

void Describe(const SampleFile& file, Thread& thread) {
  const SampleFileHeader& header = file.header;
  thread.role = file.all.role;
  thread.name = thread.role == ThreadRole::kMain
                    ? std::string(NameOf(thread.role))
                    : fmt::format("{} {}", NameOf(thread.role), header.thread_id);
  // From Node 24, a worker's thread has the name that the program gave it, if any.
  const bool is_named_worker = thread.role == ThreadRole::kWorker && header.v8_version >= 1306 &&
                               file.all.thread_name != "WorkerThread";
  if ((thread.role == ThreadRole::kHelper || is_named_worker) && !file.all.thread_name.empty())
    thread.name += " " + file.all.thread_name;
  thread.engine = fmt::format("V8 {}.{}", header.v8_version / 100, header.v8_version % 100);
  thread.runtime = "node";
  thread.v8_version = header.v8_version;
  thread.process_id = header.process_id;
  thread.is_attached = true;
  thread.has_times = thread.gc_callers_are_known = true;
  for (const Micros time : file.all.loop_turns) thread.loop_turns.push_back({time});
  SortBy(thread.loop_turns, &LoopTurn::time);
}

}  // namespace

Profile ImportSampleFile(Input& input, const Origin& origin) {
  ProfileBuilder builder;
  Notes damage;
  const std::string text = input.ReadAll(kMaxParsedBytes);
  const std::optional<SampleFile> file = ParseSampleFile(text, origin.name(), builder, damage);
  if (!file) origin.Refuse("line 1", "it does not describe a thread, as one JSON object");
  if (file->header.trigger == SampleTrigger::kV8Tick)
    origin.Refuse("line 1", "it only adds to a V8 log", "give the run's folder instead");
  for (const Note& note : damage.all())
    origin.NoteDamage(fmt::format("line {}", note.line), "it is not one whole JSON value",
                      "the samples on such lines were skipped");
  const std::string_view unended =
      Trim(std::string_view(text).substr(text.find_last_of("\r\n") + 1));
  builder.profile().lacks_part = !unended.empty() && !ParseJsonLine(unended);

  ThreadBuilder thread(builder, origin.name());
  Describe(*file, thread.thread());
  thread.SeeTime(0);
  for (const StoredTick& tick : file->all.ticks) {
    StackId stack = tick.stack;
    if (stack == StackTree::kRoot) {
      const CodeId code = builder.InternCode(
          FunctionKind::kMarker, tick.state == VmState::kIdle ? "(idle)" : kUnknownName);
      stack = builder.profile().stacks.Intern(stack, builder.InternFrame({.code = code}));
    }
    thread.AddTick({.time = tick.time,
                    .stack = stack,
                    .state = tick.state,
                    .logged_state = static_cast<uint8_t>(tick.state)});
  }
  if (!thread.thread().loop_turns.empty()) thread.SeeTime(thread.thread().loop_turns.back().time);
  const Thread& finished = std::move(thread).Finish(
      {.asked_interval = file->header.interval, .is_interval_exact = true, .keeps_time = true});
  NoteGaps(builder.profile(), finished, origin);
  return std::move(builder).Finish();
}

}  // namespace tickscope::internal
