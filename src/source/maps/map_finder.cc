#include "source/maps/map_finder.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/io/input.h"
#include "base/limits.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "model/logged_text.h"
#include "source/category.h"
#include "source/maps/deno_cache.h"
#include "source/maps/map_comment.h"
#include "source/maps/map_start.h"
#include "source/maps/source_map.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

std::string MapUrlOf(LoadedScript& script) {
  if (!script.facts().map_url.empty()) return std::string(script.facts().map_url);
  const ScriptText* text = script.text();
  if (text == nullptr) return {};
  const std::string_view url = FindMapUrl(text->bytes(), text->is_escaped());
  return text->is_escaped() ? Unescape(url) : std::string(url);
}

// Returns the path or URL that the script's map had when the program ran. If `map_url` names no
// file, that is the script's own name plus ".map".
std::string RecordedMapPlace(std::string_view script_url, std::string_view map_url) {
  if (map_url.empty() || map_url.starts_with("data:")) {
    const std::string script = PathOrUrl(script_url);
    return script.substr(0, Contains(script, "://") ? script.find_first_of("?#") : script.size()) +
           ".map";
  }
  if (Contains(map_url, "://")) return PathOrUrl(map_url);
  return ResolveUrl(script_url, PercentDecode(map_url.substr(0, map_url.find('?'))));
}

std::unique_ptr<PlacedMap> PlaceMap(SourceMap map, std::string_view place) {
  auto placed = std::make_unique<PlacedMap>(PlacedMap{std::move(map), {}});
  for (const SourceMap::Source& source : placed->map.sources())
    placed->files.push_back(ResolveSource(place, source.url));
  return placed;
}

// Strips what a loader or a deployment may add to or remove from a script, so that two copies can
// be compared: a byte-order mark, a #! line, the sourceMappingURL comment and outer white space.
std::string_view CodeOfScript(std::string_view text) {
  text = WithoutByteOrderMark(text);
  if (text.starts_with("#!")) text.remove_prefix(std::min(text.size(), text.find('\n')));
  if (const std::string_view url = FindMapUrl(text, false); !url.empty()) {
    text = text.substr(0, url.data() - text.data());
    text = text.substr(0, text.find_last_of("#@") - 2);
  }
  return Trim(text);
}

// Whether `ran` is `code`, perhaps as the body of a function or block that a loader put around it.
bool IsSameOrWrapped(std::string_view ran, std::string_view code) {
  constexpr size_t kLongestWrapper = 2000;
  if (ran.size() <= code.size()) return ran == code;
  if (code.empty() || ran.size() - code.size() > kLongestWrapper) return false;
  const size_t start = ran.find(code);
  return start != std::string_view::npos && Trim(ran.substr(0, start)).ends_with('{');
}

// Whether the script on disk is no longer the one that ran. A map on disk then probably belongs to
// the later build too.
bool WasRebuilt(LoadedScript& script, const SourceOptions& options) {
  if (script.differs_from_disk()) return true;
  if (!script.is_logged()) return false;
  const auto file = ReadLocalFile(script.facts().location, options);
  if (!file) return false;
  const std::string logged = script.text()->Decode();
  const std::string_view ran = CodeOfScript(logged);
  const std::string_view stored = CodeOfScript(*file);
  return !IsSameOrWrapped(ran, stored) && !IsSameOrWrapped(ran, ValidUtf8(stored));
}

// Aligns the map with the script, and returns whether it then fits.
bool FitToScript(SourceMap& map, LoadedScript& script) {
  AlignMap(map, script);
  return script.text() == nullptr || MapFits(map, *script.text());
}

MapSearch StaleMap(std::string_view name) {
  return {.problem = fmt::format("{} was made for another build; give the right one with "
                                 "--source-map",
                                 name)};
}

MapSearch ReadInlineMap(LoadedScript& script, std::string_view url) {
  auto json = DecodeDataUrl(url);
  if (!json) throw Error("inline map: not a valid data URL");
  SourceMap map(std::move(*json), "inline map");
  if (!FitToScript(map, script)) return StaleMap("its inline source map");
  return {PlaceMap(std::move(map), script.facts().location)};
}

MapSearch ReadMapFile(LoadedScript& script, std::string_view url, const SourceOptions& options) {
  const std::string named = RecordedMapPlace(script.facts().location, url);
  std::string place = named;
  auto file = ReadLocalFile(place, options);
  if (!file && !url.empty()) {
    place = RecordedMapPlace(script.facts().location, "");
    file = ReadLocalFile(place, options);
  }
  if (!file) {
    if (url.empty()) return {};
    const auto path = LocalPath(named, options);
    return {.problem = fmt::format("its source map {} {}; use --source-map or --path-map",
                                   ClipStart(Printable(path.value_or(named)), 200),
                                   path ? "is missing" : "is not a local file")};
  }
  const std::string path = LocalPath(place, options).value_or(place);
  SourceMap map(std::move(*file), path);
  if (WasRebuilt(script, options) || !FitToScript(map, script)) return StaleMap(path);
  return {PlaceMap(std::move(map), place)};
}

// Whether the script may be Deno's output for a TypeScript or JSX file. Node runs TypeScript too,
// but needs no map, because it replaces types with spaces. Its output is recognised by the
// sourceURL comment at the end.
bool MayBeTranspiledByDeno(LoadedScript& script) {
  const ScriptFacts& facts = script.facts();
  if (!script.is_logged()) return false;
  if (IsWebUrl(facts.location)) return facts.may_be_denos;
  const std::string_view text = facts.logged_text;
  return facts.location.starts_with("file:///") && HasEndingThatDenoTranspiles(facts.location) &&
         !Contains(text.substr(text.size() - std::min(text.size(), facts.location.size() + 64)),
                   "sourceURL=");
}

// Takes the map from the copy in Deno's cache, if that is the code that ran.
MapSearch ReadDenosMap(LoadedScript& script, const SourceOptions& options) {
  const std::string_view location = script.facts().location;
  const auto has_run = [&](const std::optional<std::string>& file) {
    return file && CodeOfScript(*file) == CodeOfScript(script.text()->Decode());
  };
  const auto cached = options.files->ReadWhole(PathInDenosCache(location, *options.files));
  if (has_run(cached)) return ReadInlineMap(script, FindMapUrl(*cached, false));
  if (!cached && !HasEndingThatDenoTranspiles(location)) return ReadMapFile(script, "", options);
  if (has_run(ReadLocalFile(location, options))) return {};
  return {.problem =
              "Deno's cache has no source map for this version of it; set DENO_DIR as it "
              "was for the run"};
}

std::string_view StemOf(std::string_view path) {
  path = BaseName(path);
  return path.substr(0, path.find('.'));
}

// Signs that a map belongs to a script, from the weakest to the strongest. They are bits, and their
// sum ranks the scripts.
enum MapClue : uint8_t {
  kOutsidePackages = 1,   // The script is not in node_modules.
  kNamesAMap = 2,         // The script has a sourceMappingURL.
  kNamedLikeASource = 4,  // One of the map's sources has the script's name, extensions aside.
  kSameName = 8,          // The map's file name, or its "file" key, matches the script.
  kSamePlace = 16,        // The map is where the script says it is, or beside the script.
};

int CluesFor(const SourceMap& map, std::string_view path, LoadedScript& script) {
  const std::string url = MapUrlOf(script);
  const std::string beside = RecordedMapPlace(script.facts().location, "");
  const std::string named = RecordedMapPlace(script.facts().location, url);
  int clues = url.empty() ? 0 : kNamesAMap;
  if (!FindPackage(beside).is_in_node_modules) clues |= kOutsidePackages;
  if (path == named || path == beside) clues |= kSamePlace;
  if (BaseName(path) == BaseName(named) || BaseName(path) == BaseName(beside) ||
      std::string(BaseName(map.file())) + ".map" == BaseName(beside)) {
    clues |= kSameName;
  }
  if (AnyOf(map.sources(),
            [&](const auto& source) { return StemOf(source.url) == StemOf(beside); })) {
    clues |= kNamedLikeASource;
  }
  return clues;
}

// Returns the script with the best clues among those whose text fits the map, or null. A script
// without text cannot be checked, so it needs a matching name or the best clues outright.
LoadedScript* ChooseScript(SourceMap& map, std::string_view path,
                           std::span<LoadedScript* const> scripts) {
  std::vector<std::pair<int, LoadedScript*>> ranked;
  for (LoadedScript* script : scripts) ranked.emplace_back(CluesFor(map, path, *script), script);
  RankBy(ranked, [](const auto& row) { return row.first; });
  for (const auto& [clues, script] : ranked) {
    // If the map's name matches some script, try only such scripts. Otherwise try any script that
    // is outside node_modules.
    const bool is_free = ranked.front().first < kSameName && (clues & kOutsidePackages) != 0;
    if (clues < kSameName && !is_free) continue;
    const bool is_rivalled = ranked.size() > 1 && ranked[1].first >= clues;
    if (script->text() == nullptr && clues < kSameName && is_rivalled) continue;
    if (FitToScript(map, *script)) return script;
  }
  return nullptr;
}

}  // namespace

MapSearch FindMap(LoadedScript& script, const SourceOptions& options) {
  const std::string url = MapUrlOf(script);
  try {
    if (url.starts_with("data:")) return ReadInlineMap(script, url);
    if (url.empty() && options.files != nullptr && MayBeTranspiledByDeno(script))
      return ReadDenosMap(script, options);
    return IsNameOfEval(script.facts().location) ? MapSearch() : ReadMapFile(script, url, options);
  } catch (const Error& error) {
    return {.problem = fmt::format("its source map is broken ({})", error.what())};
  }
}

MapSearch MatchMap(const Files& files, const std::string& path,
                   std::span<LoadedScript* const> scripts, LoadedScript*& chosen) {
  chosen = nullptr;
  try {
    SourceMap map(Input(files, path).ReadAll(kMaxParsedBytes), path);
    const std::string place = files.RealPath(path);
    chosen = ChooseScript(map, place, scripts);
    if (chosen == nullptr) {
      return {
          .problem = fmt::format(
              "--source-map {}: it fits no sampled script, so it may be of another build", path)};
    }
    // A map's sources are relative to the folder where it was built. If none is found from where
    // the map is now, it was copied, so resolve them from where the script expected its map.
    const bool is_at_home = AnyOf(map.sources(), [&](const auto& source) {
      return ReadLocalFile(ResolveSource(place, source.url), {.files = &files}).has_value();
    });
    return {PlaceMap(
        std::move(map),
        is_at_home ? place : RecordedMapPlace(chosen->facts().location, MapUrlOf(*chosen)))};
  } catch (const Error& error) {
    return {.problem = fmt::format("--source-map {}", error.what())};
  }
}

}  // namespace tickscope::internal
