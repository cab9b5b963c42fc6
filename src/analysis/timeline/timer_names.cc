#include "analysis/timeline/timer_names.h"

#include <array>
#include <utility>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

constexpr auto kTimerLabels = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Execute", "execution"},
    {"RunTask", "task"},
    {"External", "external"},
    {"IcMiss", "ic miss"},
    {"Parse", "parse"},
    {"PreParse", "preparse"},
    {"ParseLazy", "lazy parse"},
    {"Compile", "compile script"},
    {"CompileScript", "compile script"},
    {"CompileLazy", "compile lazy"},
    {"CompileEval", "compile eval"},
    {"CompileCode", "compile function"},
    {"CompileFullCode", "compile unoptimized"},
    {"CompileIgnition", "compile bytecode"},
    {"CompileSerialize", "write code cache"},
    {"CompileDeserialize", "read code cache"},
    {"OptimizeCode", "optimize"},
    {"RecompileSynchronous", "recompile sync"},
    {"DeoptimizeCode", "deoptimize"},
    {"GCScavenger", "gc scavenge"},
    {"GCCompactor", "gc compaction"},
    {"GCIncrementalMarking", "gc marking"},
    {"GCIncrementalMarkingStart", "gc marking"},
    {"GCIncrementalMarkingFinalize", "gc marking"},
    {"GCFinalizeMC", "gc finalize"},
    {"GCContext", "gc context"},
    {"SnapshotDeserializeIsolate", "read snapshot"},
    {"SnapshotDeserializeContext", "read snapshot"},
    {"SnapshotDeserializeRoSpace", "read snapshot"},
    {"RecompileConcurrent", "recompile async"},
    {"RecompileParallel", "recompile async"},
});

std::string_view PauseOfTimer(std::string_view name) {
  if (name.starts_with("GC")) return "gc";
  if (Contains(name, "Parse")) return "parse";
  const bool compiles = name.starts_with("Compile") || name == "RecompileSynchronous" ||
                        name == "OptimizeCode" || name == "DeoptimizeCode";
  return compiles ? "compile" : "";
}

}  // namespace

TimerMeaning MeaningOfTimer(std::string_view logged_name) {
  std::string_view name = logged_name;
  ConsumePrefix(name, "V8.");
  for (const std::string_view suffix : {"MicroSeconds", "Foreground"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  size_t rank = 0;
  while (rank < kTimerLabels.size() && kTimerLabels[rank].first != name) ++rank;
  TimerMeaning meaning{.rank = rank, .is_known = rank < kTimerLabels.size()};
  meaning.label = meaning.is_known ? kTimerLabels[rank].second : logged_name;
  // V8.GCScavengerBackground does run on the main thread: its "background" is a hidden page.
  meaning.is_background = meaning.label == "recompile async" ||
                          (Contains(name, "Background") && !name.starts_with("GC"));
  if (!meaning.is_background) meaning.pause = PauseOfTimer(name);
  return meaning;
}

}  // namespace tickscope::internal
