#pragma once

#include <string_view>

#include "analysis/diff/diff.h"
#include "present/pictures/flame_graph.h"

namespace tickscope::internal {

// Each call path is as wide as the longer of its own times, plus its callees, so that code which is
// new or gone shows too. Its colour is the change in its total time, against that width.
FlameGraph FlameGraphOf(const Diff& diff, int width_px, std::string_view working_folder);

}  // namespace tickscope::internal
