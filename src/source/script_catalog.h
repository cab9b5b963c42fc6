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

// The scripts of a profile with their text and source maps, each read when first asked for.
class ScriptCatalog {
 public:
  struct Entry {
    LoadedScript script;
    const PlacedMap* map = nullptr;
    std::string map_problem;
    bool map_replaces_script = false;  // One of its sources has the script's own name.
    bool was_searched = false;
  };

  ScriptCatalog(const Profile& profile, SourceOptions options);

  // The script that holds a JavaScript function. `script` may be kNo. Entries never move.
  Entry& Of(FunctionId function, ScriptId script);

  // Those that Of() has returned, and what was wrong with maps that the user named.
  const std::vector<Entry*>& used() const { return used_; }
  const std::vector<std::string>& option_problems() const { return option_problems_; }

  // Whether `file` is a source map's original whose text can come only from the disk, where it was
  // saved after the profile.
  bool IsNewerThanProfile(std::string_view file);

  // The text of a file that a described function is in. It comes from the profile, from a source
  // map, or else from the disk. Null if none of them has it.
  const SourceFile* TextOf(std::string_view file);

  // The start of one line of that text, without its indentation. It is cheap however large the
  // script is. Empty if there is no such line.
  std::string LineOf(std::string_view file, uint32_t line);

 private:
  // A script with no row of its own is known by its URL.
  using Key = std::tuple<ScriptId, StringId>;

  Key KeyOf(FunctionId function, ScriptId script) const;
  Entry& Load(const Key& key);
  void MatchNamedMaps();
  void Attach(Entry& entry, const PlacedMap& map);
  void ListOriginals();
  LoadedScript* ScriptShownAs(std::string_view file);

  const Profile& profile_;
  SourceOptions options_;
  bool engine_wraps_modules_;
  Table<FunctionId, ScriptId> script_of_;
  HashMap<Key, std::vector<ScriptFacts::Landmark>> landmarks_;
  std::deque<Entry> entries_;
  HashMap<Key, Entry*> by_key_;
  std::vector<Entry*> used_;
  std::vector<std::unique_ptr<PlacedMap>> maps_;
  HashMap<std::string_view, const PlacedMap*> named_maps_;  // By the script's URL.
  std::vector<std::string> option_problems_;
  std::optional<int64_t> profile_saved_ns_;  // When the newest input was written, once asked.
  size_t listed_map_count_ = 0;
  HashMap<std::string_view, std::optional<std::string_view>> originals_;  // Their contents.
  HashMap<std::string, std::unique_ptr<SourceFile>> texts_;
};

}  // namespace tickscope::internal
