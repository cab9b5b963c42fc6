#include "source/script_catalog.h"

#include <algorithm>
#include <map>
#include <span>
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

// Whether a script's logged URL says where it was loaded from, as "<unknown>" does not.
bool IsLocation(std::string_view url) { return url.find_first_of("/\\") != std::string_view::npos; }

// Returns the line that is shown as number `shown_line`, from the first of `scripts` that has it.
std::string ShownLine(std::span<LoadedScript* const> scripts, uint32_t shown_line,
                      size_t max_bytes) {
  for (LoadedScript* script : scripts) {
    const int64_t line = int64_t{shown_line} - script->shown_line_offset();
    if (shown_line == 0 || line < 1 || line > INT32_MAX) continue;
    std::string text = script->text()->Line(line, max_bytes);
    if (!text.empty()) return text;
  }
  return {};
}

// Puts a file together from scripts that have line offsets, such as the blocks of a template. Lines
// that none of them covers are empty. As in ShownLine(), the first script that has a line gives it.
std::string JoinAtOffsets(std::span<LoadedScript* const> scripts) {
  constexpr int64_t kMostLines = 1'000'000;
  std::vector<std::string> lines;
  for (LoadedScript* script : scripts) {
    const uint32_t line_count = script->text()->ScanAllLines();
    for (uint32_t line = 1; line <= line_count; ++line) {
      const int64_t shown_line = int64_t{line} + script->shown_line_offset();
      if (shown_line < 1 || shown_line > kMostLines) continue;
      lines.resize(std::max<size_t>(lines.size(), shown_line));
      if (lines[shown_line - 1].empty()) lines[shown_line - 1] = script->text()->Line(line);
    }
  }
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  return text;
}

}  // namespace

ScriptCatalog::ScriptCatalog(const Profile& profile, SourceOptions options)
    : profile_(profile),
      options_(std::move(options)),
      engine_wraps_modules_(AnyOf(profile.threads, WrapsModules)),
      has_deno_thread_(AnyOf(profile.threads, [](const Thread& t) { return t.runtime == "deno"; })),
      script_of_(profile.functions.size(), kNo<ScriptId>),
      start_offsets_(profile.functions.size(), -1) {
  for (const Code& code : profile.code) {
    if (code.script != kNo<ScriptId>) script_of_[code.function] = code.script;
    for (const InlinedFunction& inlined : code.source.inlined) {
      if (inlined.function != kNo<FunctionId> && inlined.script != kNo<ScriptId>)
        script_of_[inlined.function] = inlined.script;
    }
  }
  for (const Code& code : profile.code) {
    const Function& function = profile.functions[code.function];
    if (code.source.logged_script_id < 0 || code.source.start < 0) continue;
    if (code.script == script_of_[code.function]) start_offsets_[code.function] = code.source.start;
    if (function.column == 0) continue;
    landmarks_[KeyOf(code.function, code.script)].push_back(
        {code.source.start, code.source.end, {function.line, function.column}});
  }
  CollectProfiledPositions();
  if (options_.use_source_maps && !options_.source_maps.empty()) MatchNamedMaps();
}

void ScriptCatalog::CollectProfiledPositions() {
  for (const Code& code : profile_.code) {
    const Function& function = profile_.functions[code.function];
    if (!code.is_from_cpu_profiler || function.kind != FunctionKind::kJs || function.line == 0)
      continue;
    profiled_[KeyOf(code.function, code.script)].functions.push_back(
        {profile_.strings[function.name], {function.line, function.column}});
  }
  if (profiled_.empty()) return;
  for (const Thread& thread : profile_.threads) {
    for (const Sample& sample : thread.samples) {
      if (sample.stack == StackTree::kRoot) continue;
      const Code& code = profile_.CodeOf(sample.stack);
      const uint32_t line = profile_.FrameOf(sample.stack).line;
      if (code.is_from_cpu_profiler && line != 0)
        profiled_[KeyOf(code.function, code.script)].sampled_lines.push_back(line);
    }
  }
}

ScriptCatalog::Key ScriptCatalog::KeyOf(FunctionId function, ScriptId script) const {
  if (script == kNo<ScriptId>) script = script_of_[function];
  return {script, profile_.functions[function].file};
}

ScriptCatalog::Entry& ScriptCatalog::Load(const Key& key) {
  auto [at, is_new] = by_key_.try_emplace(key);
  if (!is_new) return *at->second;
  const auto [script_id, url] = key;
  ScriptFacts facts{.url = profile_.strings[url],
                    .location = profile_.strings[url],
                    .engine_wraps_modules = engine_wraps_modules_,
                    .may_be_denos = has_deno_thread_};
  if (script_id != kNo<ScriptId>) {
    const Script& script = profile_.scripts[script_id];
    if (IsLocation(profile_.strings[script.url])) facts.location = profile_.strings[script.url];
    facts.line_offset = script.line_offset;
    facts.column_offset = script.column_offset;
    facts.logged_text = profile_.strings[script.source];
    facts.is_escaped = script.source_is_escaped;
    facts.map_url = profile_.strings[script.source_map_url];
  }
  if (auto found = landmarks_.find(key); found != landmarks_.end())
    facts.landmarks = std::move(found.value());
  if (auto found = profiled_.find(key); found != profiled_.end())
    facts.profiled = std::move(found.value());
  facts.is_built_in = IsRuntimeFile(facts.url);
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

std::optional<LineColumn> ScriptCatalog::StartOf(FunctionId function) {
  LoadedScript& script = Of(function, kNo<ScriptId>).script;
  // Negative offsets can make the engine's numbers negative, which a function's row cannot hold.
  if (script.facts().line_offset < 0 || script.facts().column_offset < 0) {
    if (const auto start = script.Locate(start_offsets_[function])) return start;
  }
  const Function& row = profile_.functions[function];
  return script.FromEngine({row.line, row.column});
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

// Returns the scripts with text that reports show under the name `file`: one for each line offset,
// the highest first. There are none if the name belongs to a source map's original, or is the empty
// name that evals share.
std::vector<LoadedScript*> ScriptCatalog::TextsShownAs(std::string_view file) {
  if (file.empty() || originals_.contains(file)) return {};
  std::map<int32_t, LoadedScript*, std::greater<>> by_offset;
  for (Entry* entry : used_) {
    LoadedScript& script = entry->script;
    if (script.facts().url == file && script.text() != nullptr)
      by_offset.try_emplace(script.shown_line_offset(), &script);
  }
  std::vector<LoadedScript*> scripts;
  scripts.reserve(by_offset.size());
  for (const auto& [offset, script] : by_offset) scripts.push_back(script);
  return scripts;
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
  if (const std::vector<LoadedScript*> scripts = TextsShownAs(file); !scripts.empty()) {
    LoadedScript& first = *scripts.front();
    text = std::make_unique<SourceFile>(scripts.size() == 1 && first.shown_line_offset() == 0
                                            ? first.text()->Decode()
                                            : JoinAtOffsets(scripts),
                                        first.is_logged() ? kProfile : kDisk);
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
  if (const std::vector<LoadedScript*> scripts = TextsShownAs(file); !scripts.empty())
    return std::string(Trim(ShownLine(scripts, line, kMostBytes)));
  const SourceFile* text = TextOf(file);
  return std::string(text != nullptr ? Trim(text->Line(line).substr(0, kMostBytes)) : "");
}

}  // namespace tickscope::internal
