#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_map.h"
#include "model/profile.h"
#include "source/maps/map_finder.h"
#include "source/source_file.h"

namespace tickscope::internal {

// The scripts of a profile, with their text and source maps. Each is read when first asked for.
class ScriptCatalog {
 public:
  struct Entry {
    LoadedScript script;
    const PlacedMap* map = nullptr;
    std::string map_problem;           // Why no map could be used; empty if nothing went wrong.
    bool map_replaces_script = false;  // One of its sources has the script's own name.
    bool was_searched = false;         // Whether Of() has looked for its map yet.
  };

  ScriptCatalog(const Profile& profile, SourceOptions options);

  // Returns the script that holds a JavaScript function, and looks for its source map on first use.
  // `script` may be kNo if the caller does not know it. The reference stays valid.
  Entry& Of(FunctionId function, ScriptId script);

  // Returns where a JavaScript function starts in the text of its script. Nothing if that is not
  // known, or if the function is a wrapper around the text.
  std::optional<LineColumn> StartOf(FunctionId function);

  // The entries that Of() has returned so far, and the problems with maps given by --source-map.
  const std::vector<Entry*>& used() const { return used_; }
  const std::vector<std::string>& option_problems() const { return option_problems_; }

  // Whether `file` is an original source that was saved after the profile was written, so that its
  // text may not be the one that ran. Always false if its source map embeds the text.
  bool IsNewerThanProfile(std::string_view file);

  // Returns the text of `file`, which must be a script that Of() has returned or a source of such a
  // script's map. The text comes from the profile, from the map, or else from the disk. Null if
  // none of them has it.
  const SourceFile* TextOf(std::string_view file);

  // Returns the start of one line of that text, without its indentation, or an empty string if
  // there is no such line. Unlike TextOf(), it does not decode the whole script.
  std::string LineOf(std::string_view file, uint32_t line);

 private:
  // A script's id and URL. The id is kNo if the profile has no row for the script.
  using Key = std::tuple<ScriptId, StringId>;

  Key KeyOf(FunctionId function, ScriptId script) const;
  Entry& Load(const Key& key);
  void CollectProfiledPositions();
  void MatchNamedMaps();
  const PlacedMap* Keep(std::unique_ptr<PlacedMap> placed);
  std::vector<LoadedScript*> TextsShownAs(std::string_view file);

  const Profile& profile_;
  SourceOptions options_;
  bool engine_wraps_modules_;
  bool has_deno_thread_;
  Table<FunctionId, ScriptId> script_of_;
  Table<FunctionId, int64_t> start_offsets_;  // In that script; -1 if not known.
  HashMap<Key, std::vector<ScriptFacts::Landmark>> landmarks_;
  HashMap<Key, ProfiledPositions> profiled_;
  std::deque<Entry> entries_;
  HashMap<Key, Entry*> by_key_;
  std::vector<Entry*> used_;
  std::vector<std::unique_ptr<PlacedMap>> maps_;
  HashMap<std::string_view, const PlacedMap*> named_maps_;  // By the script's URL.
  std::vector<std::string> option_problems_;
  std::optional<int64_t> profile_saved_ns_;  // When the newest input was written, once asked.
  // The sources of the maps found so far, by file name, each with its text if a map embeds it.
  HashMap<std::string_view, std::optional<std::string_view>> originals_;
  HashMap<std::string, std::unique_ptr<SourceFile>> texts_;
};

}  // namespace tickscope::internal
