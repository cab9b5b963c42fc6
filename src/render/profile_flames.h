#pragma once

#include "analysis/call_tree.h"
#include "render/flame_graph.h"

namespace tickscope::internal {

// A call tree of `view` as boxes coloured by category, with each category's share in the legend.
FlameGraph FlameGraphOf(const View& view, const CallTree& tree, bool is_bottom_up,
                        std::string_view working_folder);

}  // namespace tickscope::internal
