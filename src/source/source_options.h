#pragma once

#include <string>
#include <vector>
#include "base/io/files.h"

namespace tickscope::internal {

// Files that were recorded below `from` are now below `to`.
struct PathMapping {
  std::string from;
  std::string to;
};

// Where to look for source text and source maps.
struct SourceOptions {
  const Files* files = nullptr;  // Without them, only what the profile holds is used.
  bool use_source_maps = true;
  std::vector<std::string> source_maps;  // Files that win over any map that would be found.
  std::vector<PathMapping> path_mappings;
};

}  // namespace tickscope::internal
