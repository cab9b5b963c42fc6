#pragma once

#include "analysis/calls/call_tree.h"
#include "present/pictures/flame_graph.h"

namespace tickscope::internal {

// A call tree of `view` as boxes coloured by category, with each category's share in the legend.
FlameGraph FlameGraphOf(const View& view, const CallTree& tree, bool is_bottom_up,
                        std::string_view working_folder);

}  // namespace tickscope::internal
