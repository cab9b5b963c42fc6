#include "analysis/diff/conditions.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickscope::internal {
namespace {

using Runs = std::span<const RunConditions>;
using Words = std::set<std::string>;

// The union over a side's runs. Nothing if `words_of` does not know them for one.
template <typename WordsOf>
std::optional<Words> AllWords(Runs runs, const WordsOf& words_of) {
  Words all;
  for (const RunConditions& run : runs) {
    const std::optional<Words> words = words_of(run);
    if (!words) return std::nullopt;
    all.insert(words->begin(), words->end());
  }
  return all;
}

std::string Listed(const Words& words) {
  return words.empty() ? "none" : fmt::format("{}", fmt::join(words, ", "));
}

// Returns whether it warned.
template <typename WordsOf>
bool WarnIfDifferent(std::string_view what, Runs before, Runs after, const WordsOf& words_of,
                     std::vector<std::string>& warnings) {
  const std::optional<Words> was = AllWords(before, words_of);
  const std::optional<Words> is = AllWords(after, words_of);
  if (!was || !is) return false;
  const auto differs = [&](const RunConditions& run) { return words_of(run) != was; };
  if (std::none_of(before.begin(), before.end(), differs) &&
      std::none_of(after.begin(), after.end(), differs)) {
    return false;
  }
  warnings.push_back(
      fmt::format("The runs have different {}, which may explain a change: {} before; {} after.",
                  what, Listed(*was), Listed(*is)));
  return true;
}

std::optional<Words> UnlessEmpty(const Words& words) {
  return words.empty() ? std::nullopt : std::optional(words);
}

bool Failed(const RunConditions& run) { return run.exit_status.value_or(0) != 0; }

// Returns whether the side is understated. `usual_status` is no sign of an early end.
bool WarnIfUnderstated(Runs runs, std::string_view side, int usual_status,
                       std::vector<std::string>& warnings) {
  const auto failed = std::find_if(runs.begin(), runs.end(), [&](const RunConditions& run) {
    return Failed(run) && run.exit_status != usual_status;
  });
  if (failed != runs.end()) {
    warnings.push_back(fmt::format(
        "A run {} ended with exit status {}, and may not have done all its work; record it again.",
        side, failed->exit_status.value_or(0)));
    return true;
  }
  if (std::none_of(runs.begin(), runs.end(), [](const auto& run) { return run.lacks_part; }))
    return false;
  warnings.push_back(fmt::format("Part of a run {} is missing; record it again.", side));
  return true;
}

}  // namespace

RunConditions ConditionsOf(const View& run) {
  RunConditions conditions;
  for (ThreadId id : run.threads) {
    const Thread& thread = run.profile->threads[id];
    if (!thread.engine_build.empty()) conditions.engine_builds.insert("V8 " + thread.engine_build);
    const ProcessRecord* process = thread.process.get();
    if (process == nullptr) continue;
    if (!process->runtime_version.empty())
      conditions.runtime_versions.insert("Node " + process->runtime_version);
    if (process->flags) {
      if (!conditions.flags) conditions.flags.emplace();
      conditions.flags->insert(process->flags->begin(), process->flags->end());
    }
    conditions.exit_status = process->run->exit_status;
  }
  conditions.lacks_part = run.profile->lacks_part;
  return conditions;
}

Comparability CompareConditions(Runs before, Runs after) {
  Comparability result;
  std::vector<std::string>& warnings = result.warnings;

  // A server is always stopped by a signal, and a linter that finds faults always fails.
  const std::optional<int> first_status = before.front().exit_status;
  const auto ends_alike = [&](const RunConditions& run) { return run.exit_status == first_status; };
  const bool all_end_alike = std::all_of(before.begin(), before.end(), ends_alike) &&
                             std::all_of(after.begin(), after.end(), ends_alike);
  const int usual_status = all_end_alike ? first_status.value_or(0) : 0;
  if (usual_status != 0) {
    warnings.push_back(
        fmt::format("Every run ended with exit status {}; check that they all did the same work.",
                    usual_status));
  }
  result.before_is_understated = WarnIfUnderstated(before, "before", usual_status, warnings);
  result.after_is_understated = WarnIfUnderstated(after, "after", usual_status, warnings);

  const auto runtimes = [](const RunConditions& run) { return UnlessEmpty(run.runtime_versions); };
  const auto engines = [](const RunConditions& run) { return UnlessEmpty(run.engine_builds); };
  if (!WarnIfDifferent("versions", before, after, runtimes, warnings))
    WarnIfDifferent("versions", before, after, engines, warnings);
  WarnIfDifferent(
      "V8 flags", before, after, [](const RunConditions& run) { return run.flags; }, warnings);
  return result;
}

}  // namespace tickscope::internal
