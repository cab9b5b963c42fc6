#pragma once

#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// Moves from one path to another by way of their common prefix, and reports each node that it
// leaves or enters. Consecutive samples share most of their frames, so this is far cheaper than
// walking each sample's whole path.
class PathCursor {
 public:
  explicit PathCursor(const PathTree& paths) : paths_(paths) {}

  // Calls `leave(PathId)` innermost first, then `enter(PathId)` outermost first.
  template <typename Leave, typename Enter>
  void MoveTo(PathId target, const Leave& leave, const Enter& enter) {
    // A parent's id is lower than its children's, so the end with the higher id must move up.
    for (PathId down = target; down != at_;) {
      if (at_ > down) {
        leave(at_);
        at_ = paths_.parent(at_);
      } else {
        descent_.push_back(down);
        down = paths_.parent(down);
      }
    }
    for (; !descent_.empty(); descent_.pop_back()) enter(descent_.back());
    at_ = target;
  }

 private:
  const PathTree& paths_;
  PathId at_ = PathTree::kRoot;
  std::vector<PathId> descent_;
};

}  // namespace tickscope::internal
