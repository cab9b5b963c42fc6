#pragma once

#include <string>
#include <vector>

#include "base/io/files.h"

namespace tickscope::internal {

// A --path-map option: files that were recorded below `from` are now below `to`.
struct PathMapping {
  std::string from;
  std::string to;
};

// Where to look for source text and source maps.
struct SourceOptions {
  const Files* files = nullptr;  // If null, only text and maps inside the profile are used.
  bool use_source_maps = true;
  std::vector<std::string> source_maps;  // From --source-map. These override other maps.
  std::vector<PathMapping> path_mappings;
};

}  // namespace tickscope::internal
