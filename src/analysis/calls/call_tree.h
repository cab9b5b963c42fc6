#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

enum class CallNodeId : uint32_t {};

struct CallNode {
  ViewFunctionId function = kNo<ViewFunctionId>;
  Weight self;  // In a bottom-up tree, the part of `total` in which the root function was running.
  Weight total;
  std::vector<CallNodeId> children;  // Heaviest first.
};

// A top-down or bottom-up tree of calls. The first node, kCallTreeTop, is not a function: its
// children are the roots, and its total is the view's.
using CallTree = Table<CallNodeId, CallNode>;
inline constexpr CallNodeId kCallTreeTop{0};

struct CallTreeOptions {
  bool bottom_up = false;
  bool flat = false;  // Lists functions at any depth as direct children, each once.
  // If set, the outermost frames of the functions that it accepts become the roots.
  std::function<bool(const SourceFunction&)> is_root;
  double min_share = 0;     // Nodes with a smaller share of the view's total are never built.
  size_t max_depth = 0;     // 0 for no limit.
  size_t max_children = 0;  // 0 for no limit.
};

// The view must have one location for each function, so it cannot be at Detail::kLine.
CallTree BuildCallTree(const View& view, const CallTreeOptions& options);

}  // namespace tickscope::internal
