#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

enum class CallNodeId : uint32_t {};

struct CallNode {
  ViewFunctionId function = kNo<ViewFunctionId>;
  Weight self;  // Bottom-up: the part of `total` in which the tree's root function was running.
  Weight total;
  std::vector<CallNodeId> children;  // Heaviest first.
};

// The first node is not a function: its children are the roots, and its total is the view's.
using CallTree = Table<CallNodeId, CallNode>;
inline constexpr CallNodeId kCallTreeTop{0};

struct CallTreeOptions {
  bool bottom_up = false;
  bool flat = false;  // Lists functions at any depth as direct children, each once.
  // If set, the outermost frames of the functions that it accepts become the roots.
  std::function<bool(const SourceFunction&)> is_root;
  double min_share = 0;     // Of the view's total. Lighter nodes are never built.
  size_t max_depth = 0;     // 0 for no limit.
  size_t max_children = 0;  // 0 for no limit.
};

// Needs a view with one location for each function.
CallTree BuildCallTree(const View& view, const CallTreeOptions& options);

}  // namespace tickscope::internal
