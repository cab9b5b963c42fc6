#include "source/script_catalog.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"
#include "base/text/strings.h"
#include "source/category.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

// Whether Node put each module inside a function before it compiled it. Node 10 (V8 6.8) stopped
// doing so in the middle of its life, so for that version only the logged text can tell.
bool WrapsModules(const Thread& thread) {
  return thread.runtime == "node" && thread.v8_version.value_or(INT32_MAX) < 608;
}

}  // namespace

ScriptCatalog::ScriptCatalog(const Profile& profile, SourceOptions options)
    : profile_(profile),
      options_(std::move(options)),
      engine_wraps_modules_(AnyOf(profile.threads, WrapsModules)),
      script_of_(profile.functions.size(), kNo<ScriptId>) {
  for (const Code& code : profile.code) {
    if (code.script != kNo<ScriptId>) script_of_[code.function] = code.script;
    for (const InlinedFunction& inlined : code.source.inlined) {
      if (inlined.function != kNo<FunctionId> && inlined.script != kNo<ScriptId>)
        script_of_[inlined.function] = inlined.script;
    }
  }
  for (const Code& code : profile.code) {
    const Function& function = profile.functions[code.function];
    if (code.source.logged_script_id < 0 || code.source.start < 0 || function.column == 0) continue;
    landmarks_[KeyOf(code.function, code.script)].push_back(
        {code.source.start, code.source.end, {function.line, function.column}});
  }
  if (options_.use_source_maps && !options_.source_maps.empty()) MatchNamedMaps();
}

ScriptCatalog::Key ScriptCatalog::KeyOf(FunctionId function, ScriptId script) const {
  if (script == kNo<ScriptId>) script = script_of_[function];
  return {script, profile_.functions[function].file};
}

ScriptCatalog::Entry& ScriptCatalog::Load(const Key& key) {
  auto [at, is_new] = by_key_.try_emplace(key);
  if (!is_new) return *at->second;
  const auto [script_id, url] = key;
  ScriptFacts facts{.url = profile_.strings[url], .engine_wraps_modules = engine_wraps_modules_};
  if (script_id != kNo<ScriptId>) {
    const Script& script = profile_.scripts[script_id];
    facts.logged_text = profile_.strings[script.source];
    facts.is_escaped = script.source_is_escaped;
    facts.map_url = profile_.strings[script.source_map_url];
  }
  if (auto found = landmarks_.find(key); found != landmarks_.end())
    facts.landmarks = std::move(found.value());
  facts.is_built_in = CategoryOfFunction(FunctionKind::kJs, facts.url) == Category::kRuntime;
  at.value() = &entries_.emplace_back(Entry{{std::move(facts), options_}});
  return *at->second;
}

ScriptCatalog::Entry& ScriptCatalog::Of(FunctionId function, ScriptId script) {
  Entry& entry = Load(KeyOf(function, script));
  if (std::exchange(entry.was_searched, true)) return entry;
  used_.push_back(&entry);
  const ScriptFacts& facts = entry.script.facts();
  if (!options_.use_source_maps || facts.is_built_in) return entry;
  if (const auto named = named_maps_.find(facts.url); named != named_maps_.end()) {
    entry.map = named->second;
  } else {
    MapSearch search = FindMap(entry.script, options_);
    entry.map_problem = std::move(search.problem);
    if (search.found) entry.map = Keep(std::move(search.found));
  }
  entry.map_replaces_script =
      entry.map != nullptr &&
      std::count(entry.map->files.begin(), entry.map->files.end(), PathOrUrl(facts.url)) != 0;
  return entry;
}

void ScriptCatalog::MatchNamedMaps() {
  std::vector<LoadedScript*> scripts;
  for (FunctionId id : profile_.functions.ids()) {
    const Function& function = profile_.functions[id];
    const Key key = KeyOf(id, kNo<ScriptId>);
    if (function.kind != FunctionKind::kJs || function.file == StringId::kEmpty ||
        by_key_.contains(key)) {
      continue;
    }
    LoadedScript& script = Load(key).script;
    if (!script.facts().is_built_in) scripts.push_back(&script);
  }
  for (const std::string& path : options_.source_maps) {
    LoadedScript* chosen = nullptr;
    MapSearch search = MatchMap(*options_.files, path, scripts, chosen);
    if (!search.found) {
      option_problems_.push_back(std::move(search.problem));
      continue;
    }
    named_maps_[chosen->facts().url] = Keep(std::move(search.found));
    std::erase(scripts, chosen);
  }
}

// Takes over a map that was found, and lists its sources in `originals_`.
const PlacedMap* ScriptCatalog::Keep(std::unique_ptr<PlacedMap> placed) {
  for (size_t i = 0; i < placed->files.size(); ++i) {
    std::optional<std::string_view>& content = originals_[placed->files[i]];
    if (!content) content = placed->map.sources()[i].content;
  }
  return maps_.emplace_back(std::move(placed)).get();
}

// Returns the script that reports show under the name `file`. Null if the name belongs to a source
// map's original, or is the empty name that all evals share.
LoadedScript* ScriptCatalog::ScriptShownAs(std::string_view file) {
  if (file.empty() || originals_.contains(file)) return nullptr;
  LoadedScript* found = nullptr;
  for (Entry* entry : used_) {
    if (entry->script.facts().url != file) continue;
    if (found == nullptr || found->text() == nullptr) found = &entry->script;
  }
  return found;
}

bool ScriptCatalog::IsNewerThanProfile(std::string_view file) {
  const auto original = originals_.find(file);
  if (original == originals_.end() || original->second) return false;
  const auto path = LocalPath(file, options_);
  const auto status =
      path && options_.files != nullptr ? options_.files->Status(*path) : std::nullopt;
  if (!status) return false;
  if (!profile_saved_ns_) {
    profile_saved_ns_ = INT64_MIN;
    for (const Thread& thread : profile_.threads) {
      const auto input = options_.files->Status(thread.input);
      profile_saved_ns_ = std::max(*profile_saved_ns_, input ? input->modified_ns : INT64_MAX);
    }
  }
  return status->modified_ns > profile_saved_ns_;
}

const SourceFile* ScriptCatalog::TextOf(std::string_view file) {
  using enum SourceFile::Origin;
  auto [at, is_new] = texts_.try_emplace(std::string(file));
  if (!is_new) return at->second.get();
  std::unique_ptr<SourceFile>& text = at.value();
  if (LoadedScript* script = ScriptShownAs(file)) {
    if (script->text() != nullptr) {
      text = std::make_unique<SourceFile>(script->text()->Decode(),
                                          script->is_logged() ? kProfile : kDisk);
    }
  } else if (const auto original = originals_.find(file); original != originals_.end()) {
    if (original->second) {
      text = std::make_unique<SourceFile>(std::string(*original->second), kSourceMap);
    } else if (auto stored = ReadLocalFile(file, options_)) {
      text = std::make_unique<SourceFile>(std::move(*stored), kDisk);
    }
  }
  return text.get();
}

std::string ScriptCatalog::LineOf(std::string_view file, uint32_t line) {
  constexpr size_t kMostBytes = 1000;  // A bundle may be all one line.
  if (LoadedScript* script = ScriptShownAs(file))
    return std::string(
        Trim(script->text() != nullptr ? script->text()->Line(line, kMostBytes) : ""));
  const SourceFile* text = TextOf(file);
  return std::string(text != nullptr ? Trim(text->Line(line).substr(0, kMostBytes)) : "");
}

}  // namespace tickscope::internal
