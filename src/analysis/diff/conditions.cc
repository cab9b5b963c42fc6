#include "analysis/diff/conditions.h"

#include <fmt/format.h>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

using Runs = std::span<const RunConditions>;
using Words = std::set<std::string>;

// The union of `words_of(run)` over a side's runs. Nothing if it is unknown for any run.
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

// Adds a warning if `words_of` is known for all runs but not the same for all. Returns whether it
// added one.
template <typename WordsOf>
bool WarnIfDifferent(std::string_view what, Runs before, Runs after, const WordsOf& words_of,
                     std::vector<std::string>& warnings) {
  const std::optional<Words> was = AllWords(before, words_of);
  const std::optional<Words> is = AllWords(after, words_of);
  if (!was || !is) return false;
  const auto differs = [&](const RunConditions& run) { return words_of(run) != was; };
  if (!AnyOf(before, differs) && !AnyOf(after, differs)) {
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

// Returns the signs of failure that all runs of both sides share. Such signs do not mark any one
// run as incomplete: a server is always stopped by a signal, a linter that finds faults always
// fails, and a test may always crash a child.
RunConditions SharedEnding(Runs before, Runs after) {
  RunConditions shared{.exit_status = before.front().exit_status, .has_crash = true};
  for (const Runs side : {before, after}) {
    for (const RunConditions& run : side) {
      if (run.exit_status != shared.exit_status) shared.exit_status = 0;
      shared.has_crash &= run.has_crash;
    }
  }
  return shared;
}

// Says why `run` may have done only part of its work. Empty if there is no reason to think so.
std::string WhyIncomplete(const RunConditions& run, const RunConditions& shared) {
  if (const int status = run.exit_status.value_or(0); status != 0 && status != shared.exit_status)
    return fmt::format("ended with exit status {}", status);
  if (run.has_crash && !shared.has_crash) return "had a process or worker die of an exception";
  return run.lacks_part ? "is partly missing" : "";
}

// Adds a warning if one of the side's runs is incomplete, and returns whether one is.
bool WarnIfUnderstated(Runs runs, std::string_view side, const RunConditions& shared,
                       std::vector<std::string>& warnings) {
  for (const RunConditions& run : runs) {
    const std::string reason = WhyIncomplete(run, shared);
    if (reason.empty()) continue;
    warnings.push_back(
        fmt::format("A run {} {}, so it may lack some work; record it again.", side, reason));
    return true;
  }
  return false;
}

void WarnIfMerged(Runs before, Runs after, std::vector<std::string>& warnings) {
  const auto is_merged = [](const RunConditions& run) { return run.merged_profiles.has_value(); };
  if (!AnyOf(before, is_merged) && !AnyOf(after, is_merged)) return;
  const auto profiles_in = [](Runs runs) {
    int64_t count = 0;
    for (const RunConditions& run : runs) count += run.merged_profiles.value_or(1);
    return count;
  };
  warnings.push_back(fmt::format(
      "A merged profile counts as one run: the mean of its profiles ({} before, {} after).",
      profiles_in(before), profiles_in(after)));
  warnings.emplace_back(
      "Means compare only if the profiles are equally long, and under the same load.");
}

}  // namespace

RunConditions ConditionsOf(const View& run) {
  RunConditions conditions;
  for (const ViewThread& selected : run.threads) {
    const Thread& thread = *selected.row;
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
  conditions.has_crash = run.CrashedProfileCount() > 0;
  conditions.lacks_part = run.profile->lacks_part;
  conditions.merged_profiles = run.MergedProfileCount();
  return conditions;
}

Comparability CompareConditions(Runs before, Runs after) {
  Comparability result;
  std::vector<std::string>& warnings = result.warnings;

  WarnIfMerged(before, after, warnings);
  const RunConditions shared = SharedEnding(before, after);
  if (const int usual_status = shared.exit_status.value_or(0); usual_status != 0) {
    warnings.push_back(
        fmt::format("Every run ended with exit status {}; check that they all did the same work.",
                    usual_status));
  }
  result.before_is_understated = WarnIfUnderstated(before, "before", shared, warnings);
  result.after_is_understated = WarnIfUnderstated(after, "after", shared, warnings);

  const auto runtimes = [](const RunConditions& run) { return UnlessEmpty(run.runtime_versions); };
  const auto engines = [](const RunConditions& run) { return UnlessEmpty(run.engine_builds); };
  if (!WarnIfDifferent("versions", before, after, runtimes, warnings))
    WarnIfDifferent("versions", before, after, engines, warnings);
  WarnIfDifferent(
      "V8 flags", before, after, [](const RunConditions& run) { return run.flags; }, warnings);
  return result;
}

}  // namespace tickscope::internal
