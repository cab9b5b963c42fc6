#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/loaded_script.h"
#include "source/maps/source_map.h"

namespace tickscope::internal {

// A source map whose sources have been resolved to the file names that reports show. Its generated
// positions are those of its script's text.
struct PlacedMap {
  SourceMap map;
  std::vector<std::string> files;  // One for each of the map's sources.
};

// The result of looking for a map. At most one member is set, and neither is set for a script that
// has no map and does not name one.
struct MapSearch {
  std::unique_ptr<PlacedMap> found;
  std::string problem;  // The cause, and the remedy if there is one.
};

// Looks for the map where the script's sourceMappingURL comment points, and then beside the script
// under its name plus ".map". Reads only local files.
MapSearch FindMap(LoadedScript& script, const SourceOptions& options);

// Reads the map that the user named with --source-map, and sets `chosen` to the one of `scripts`
// that it was made for. If several are equally likely, the first is chosen.
MapSearch MatchMap(const Files& files, const std::string& path,
                   std::span<LoadedScript* const> scripts, LoadedScript*& chosen);

}  // namespace tickscope::internal
