#include "view/source_notes.h"

#include <set>

#include "base/lists.h"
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

}  // namespace

void NoteMapProblems(const View& view, ScriptCatalog& catalog, Notes& notes) {
  constexpr std::string_view kKind = "source-map";
  constexpr double kShareThatMatters = 0.1;
  for (const std::string& problem : catalog.option_problems()) notes.Add(kKind, problem);
  std::vector<ScriptCatalog::Entry*> troubled = catalog.used();
  std::erase_if(troubled, [](const auto* entry) { return entry->map_problem.empty(); });
  if (troubled.empty() || !catalog.option_problems().empty()) return;

  auto own = OwnTimeByFile(view);
  for (const auto* entry : troubled) own.try_emplace(entry->script.facts().url);
  const auto own_time = [&](const auto* entry) { return own.at(entry->script.facts().url); };
  RankBy(troubled, own_time);
  for (const auto* entry : troubled) {
    const std::string_view url = entry->script.facts().url;
    if (!PackageOf(url).empty() && Share(own_time(entry), view.total) < kShareThatMatters) continue;
    notes.Add(kKind, "positions are those of the generated code: " + entry->map_problem, {url});
  }
}

void NoteChangedScripts(const View& view, ScriptCatalog& catalog, Notes& notes) {
  for (const ScriptCatalog::Entry* entry : catalog.used()) {
    if (!entry->script.has_changed_on_disk()) continue;
    notes.Add("script-changed",
              "the file has changed since the profile was recorded, so its lines are not known; "
              "point --path-map at a copy of that version",
              {entry->script.facts().url});
  }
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

}  // namespace tickscope::internal
