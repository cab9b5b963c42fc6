#include "view/source_notes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/lists.h"
#include "base/text/strings.h"
#include "source/urls.h"
#include "view/sum.h"

namespace tickscope::internal {
namespace {

HashMap<std::string_view, Weight> OwnTimeByFile(const View& view) {
  const auto by_function = SumSamples(view, view.functions.size(), [&](const ViewSample& sample) {
    return view.OwnerFunctionOf(sample.path);
  });
  HashMap<std::string_view, Weight> by_file;
  for (ViewFunctionId id : view.functions.ids())
    by_file[view.functions[id].file] += by_function[id];
  return by_file;
}

// Ranks scripts that have a problem by their own time, and drops dependencies that have little.
std::vector<ScriptCatalog::Entry*> WorthANote(const View& view,
                                              std::vector<ScriptCatalog::Entry*> entries) {
  constexpr double kShareThatMatters = 0.1;
  if (entries.empty()) return entries;
  auto own = OwnTimeByFile(view);
  for (const auto* entry : entries) own.try_emplace(entry->script.facts().url);
  const auto own_time = [&](const auto* entry) { return own.at(entry->script.facts().url); };
  RankBy(entries, own_time);
  std::erase_if(entries, [&](const auto* entry) {
    return !PackageOf(entry->script.facts().url).empty() &&
           Share(own_time(entry), view.total) < kShareThatMatters;
  });
  return entries;
}

// A CPU profile gives lines even for a text that we do not have, and they look like lines of the
// file. So the note names the next hottest files too.
void NoteUnfittingFiles(const std::vector<ScriptCatalog::Entry*>& entries, Notes& notes) {
  constexpr size_t kMostNamed = 6;
  if (entries.empty()) return;
  std::string others;
  for (size_t i = 1; i < std::min(entries.size(), kMostNamed); ++i) {
    others += i == 1 ? "; the same goes for " : ", ";
    others += BaseName(PathOrUrl(entries[i]->script.facts().url));
  }
  if (entries.size() > kMostNamed)
    others += fmt::format(" and {} more", entries.size() - kMostNamed);
  notes.Add(
      "script-changed",
      fmt::format("the profile's line numbers are not those of this file, which was compiled "
                  "in memory or has changed since{}; record with `tickscope run`, which keeps "
                  "the code that ran",
                  others),
      {entries.front()->script.facts().url});
}

}  // namespace

void NoteMapProblems(const View& view, ScriptCatalog& catalog, Notes& notes) {
  constexpr std::string_view kKind = "source-map";
  for (const std::string& problem : catalog.option_problems()) notes.Add(kKind, problem);
  std::vector<ScriptCatalog::Entry*> troubled = catalog.used();
  std::erase_if(troubled, [](const auto* entry) { return entry->map_problem.empty(); });
  if (troubled.empty() || !catalog.option_problems().empty()) return;

  for (const auto* entry : WorthANote(view, std::move(troubled))) {
    notes.Add(kKind, "positions are those of the generated code: " + entry->map_problem,
              {entry->script.facts().url});
  }
}

void NoteHiddenInlining(const View& view, Notes& notes) {
  constexpr double kShareThatMatters = 0.05;
  const Profile& profile = *view.profile;
  const auto may_lack_positions = [](const Code& code) {
    return code.tier == Tier::kMidTier && code.source.positions == StringId::kEmpty;
  };
  if (!view.AnyThread([](const Thread& thread) { return thread.v8_version.has_value(); }) ||
      !AnyOf(profile.code, may_lack_positions))
    return;
  Weight hidden;
  for (const ViewSample& sample : view.samples) {
    if (sample.owner_frame != kNo<FrameId> && profile.frames[sample.owner_frame].line == 0 &&
        may_lack_positions(profile.CodeOf(sample.owner_frame)))
      hidden += sample.weight();
  }
  if (hidden.amount == 0 || Share(hidden, view.total) < kShareThatMatters) return;
  notes.Add("hidden-inlining",
            fmt::format("{:.0f}% of the time is in Maglev code that has no positions, so it has no "
                        "lines, and a function may be charged for those that were inlined into it; "
                        "use Node 24.20 or later, or `node --no-maglev`",
                        100 * Share(hidden, view.total)));
}

void NoteChangedScripts(const View& view, ScriptCatalog& catalog, Notes& notes) {
  std::vector<ScriptCatalog::Entry*> unfitting;
  for (ScriptCatalog::Entry* entry : catalog.used()) {
    if (!entry->script.differs_from_disk()) continue;
    if (!entry->script.facts().profiled.empty()) {
      unfitting.push_back(entry);
      continue;
    }
    notes.Add("script-changed",
              "the file has changed since the profile was recorded, so its lines are not known; "
              "point --path-map at a copy of that version",
              {entry->script.facts().url});
  }
  NoteUnfittingFiles(WorthANote(view, std::move(unfitting)), notes);
  std::set<std::string_view> files;
  for (const SourceFunction& function : view.functions) files.insert(function.file);
  for (const std::string_view file : files) {
    if (!PackageOf(file).empty() || !catalog.IsNewerThanProfile(file)) continue;
    notes.Add("original-changed",
              "saved after the profile was recorded, so the text shown for its lines may be wrong; "
              "record again, or point --path-map at a copy of that version",
              {file});
  }
}

void NoteInexactRoutes(const View& view, Notes& notes) {
  if (notes.Find("inexact-routes") != nullptr || !view.AnyThread([](const Thread& thread) {
        return thread.request_log && !thread.request_log->has_exact_ticks &&
               !thread.request_log->requests.empty();
      }))
    return;
  notes.Add("inexact-routes",
            "without exact stacks, a tick's time is known only to some tenths of a millisecond, so "
            "a route with shorter callbacks may get its neighbour's functions; counts and times "
            "of requests are exact");
}

}  // namespace tickscope::internal
