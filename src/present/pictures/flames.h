#pragma once

#include <string_view>

#include "analysis/calls/call_tree.h"
#include "analysis/diff/diff.h"
#include "present/pictures/flame_graph.h"

// Turns a call tree or a comparison into the boxes of a flame graph.

namespace tickscope::internal {

// A call tree of `view` as boxes coloured by category, with each category's share in the legend.
FlameGraph FlameGraphOf(const View& view, const CallTree& tree, bool is_bottom_up,
                        std::string_view working_folder);

// A comparison as a differential flame graph. A box's width is the larger of its own amounts before
// and after, plus the widths of its callees, so that code which is new or gone shows too. Its
// colour shows the change in its total, as a share of that width.
FlameGraph FlameGraphOf(const Diff& diff, int width_px, std::string_view working_folder);

}  // namespace tickscope::internal
