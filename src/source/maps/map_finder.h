#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/loaded_script.h"
#include "source/maps/source_map.h"

namespace tickscope::internal {

// A map, and the names of its sources.
struct PlacedMap {
  SourceMap map;
  std::vector<std::string> files;  // One for each of the map's sources.
};

// At most one member is set. Neither is for a script that has no map and names none.
struct MapSearch {
  std::unique_ptr<PlacedMap> found;
  std::string problem;  // The cause, and the remedy if there is one.
};

// Looks where the script's comment points, then beside the script. Reads only local files.
MapSearch FindMap(LoadedScript& script, const SourceOptions& options);

// Reads a map that the user named, and sets `chosen` to the one of `scripts` that it was made for.
// Of those that are equally likely, that is the first.
MapSearch MatchMap(const Files& files, const std::string& path,
                   std::span<LoadedScript* const> scripts, LoadedScript*& chosen);

}  // namespace tickscope::internal
