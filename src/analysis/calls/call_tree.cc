#include "analysis/calls/call_tree.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"
#include "view/sum.h"

namespace tickscope::internal {
namespace {

class CallTreeBuilder {
 public:
  CallTreeBuilder(const View& view, const CallTreeOptions& options)
      : view_(view), options_(options) {
    tree_.Add({.total = view.total});
  }

  CallTree Build() && {
    if (options_.flat && !options_.is_root) {
      AddAllFunctions();
    } else if (options_.flat) {
      AddFlatAroundRoots();
    } else if (options_.bottom_up) {
      AddCallers();
    } else if (options_.is_root) {
      AddCalleesOfRoots();
    } else {
      AddCallees(view_.paths, SumByPath(view_));
    }
    SortChildren();
    return std::move(tree_);
  }

 private:
  // A cursor that moves outwards along one path, carrying the weight of consecutive samples with
  // that path. Bottom-up trees are built by grouping strands by their current frame.
  struct Strand {
    PathId leaf;  // The samples' whole path.
    PathId at;    // The prefix that ends in the current frame.
    Weight weight;
    Weight self;  // The part of `weight` in which the starting frame was running.
  };

  // Adds a child to `parent` and returns it, or returns kNo if it is too light to show.
  CallNodeId Add(CallNodeId parent, ViewFunctionId function, Weight self, Weight total) {
    if (total.ticks == 0 || Share(total, view_.total) < options_.min_share) return kNo<CallNodeId>;
    const CallNodeId id = tree_.Add({function, self, total});
    tree_[parent].children.push_back(id);
    return id;
  }

  bool MayHaveChildren(size_t depth) const {
    return options_.max_depth == 0 || depth < options_.max_depth;
  }

  void AddAllFunctions() {
    const auto totals = SumByFunction(view_);
    for (ViewFunctionId id : view_.functions.ids())
      Add(kCallTreeTop, id, totals[id].self, totals[id].total);
  }

  void AddCallees(const PathTree& paths, const Table<PathId, Weight>& self) {
    const Table<PathId, Weight> total = SubtreeTotals(paths, self);
    Table<PathId, CallNodeId> nodes(paths.size(), kNo<CallNodeId>);
    Table<CallNodeId, size_t> depths(1);
    nodes[PathTree::kRoot] = kCallTreeTop;
    for (PathId path : paths.ids()) {
      const CallNodeId parent =
          path == PathTree::kRoot ? kNo<CallNodeId> : nodes[paths.parent(path)];
      if (parent == kNo<CallNodeId> || !MayHaveChildren(depths[parent])) continue;
      nodes[path] =
          Add(parent, view_.locations[paths.label(path)].function, self[path], total[path]);
      if (nodes[path] != kNo<CallNodeId>) depths.Add(depths[parent] + 1);
    }
  }

  // For each path, its outermost frame of a root function; the empty path if it has none.
  Table<PathId, PathId> FindRoots() const {
    Table<ViewFunctionId, bool> is_root;
    for (const SourceFunction& function : view_.functions) is_root.Add(options_.is_root(function));
    return view_.paths.Inherit<PathId>([&](PathId outer, PathId path) {
      return outer == PathTree::kRoot && is_root[view_.FunctionIdAt(path)] ? path : outer;
    });
  }

  // Cuts off the callers of each root frame, merges the paths that remain, and adds them top-down.
  void AddCalleesOfRoots() {
    const Table<PathId, PathId> roots = FindRoots();
    PathTree merged;
    const auto moved = view_.paths.Inherit<PathId>([&](PathId parent, PathId path) {
      return roots[path] == PathTree::kRoot ? parent
                                            : merged.Intern(parent, view_.paths.label(path));
    });
    AddCallees(merged, SumSamples(view_, merged.size(),
                                  [&](const ViewSample& sample) { return moved[sample.path]; }));
  }

  // Returns strands for all samples. Each starts at its leaf or, with `is_root`, at its root frame.
  std::vector<Strand> Strands() const {
    const Table<PathId, PathId> roots = options_.is_root ? FindRoots() : Table<PathId, PathId>();
    std::vector<Strand> strands;
    for (const ViewSample& sample : view_.samples) {
      const PathId start = options_.is_root ? roots[sample.path] : sample.path;
      if (start == PathTree::kRoot) continue;
      if (strands.empty() || strands.back().leaf != sample.path)
        strands.push_back({sample.path, start});
      strands.back().weight += sample.weight();
      if (start == sample.path) strands.back().self += sample.weight();
    }
    return strands;
  }

  // Groups the strands by their current function. For each group, adds a child to `parent` and
  // calls `visit(child, group)`.
  template <typename Visit>
  void Branch(CallNodeId parent, std::span<Strand> strands, const Visit& visit) {
    const auto label = [&](const Strand& strand) { return view_.paths.label(strand.at); };
    const auto by_label = [&](const Strand& a, const Strand& b) { return label(a) < label(b); };
    if (!std::is_sorted(strands.begin(), strands.end(), by_label))
      std::sort(strands.begin(), strands.end(), by_label);
    while (!strands.empty() &&
           strands.front().at != PathTree::kRoot) {  // The root's label sorts last.
      size_t count = 0;
      Weight self;
      Weight total;
      for (; count < strands.size() && label(strands[count]) == label(strands.front()); ++count) {
        self += strands[count].self;
        total += strands[count].weight;
      }
      const CallNodeId node = Add(parent, view_.FunctionIdAt(strands.front().at), self, total);
      if (node != kNo<CallNodeId>) visit(node, strands.first(count));
      strands = strands.subspan(count);
    }
  }

  void AddCallers() {
    struct Task {
      CallNodeId node;
      std::span<Strand> strands;
      size_t depth;
    };
    std::vector<Strand> all = Strands();
    std::vector<Task> tasks = {{kCallTreeTop, all, 0}};
    while (!tasks.empty()) {
      const Task task = tasks.back();
      tasks.pop_back();
      Branch(task.node, task.strands, [&](CallNodeId node, std::span<Strand> strands) {
        if (!MayHaveChildren(task.depth + 1)) return;
        for (Strand& strand : strands) strand.at = view_.paths.parent(strand.at);
        tasks.push_back({node, strands, task.depth + 1});
      });
    }
  }

  // Under each root, lists its callees (or callers, if bottom-up) at any depth, each once.
  void AddFlatAroundRoots() {
    std::vector<Strand> all = Strands();
    Branch(kCallTreeTop, all, [&](CallNodeId root, std::span<Strand> strands) {
      if (!MayHaveChildren(1)) return;
      Table<ViewFunctionId, Totals> totals(view_.functions.size());
      Table<ViewFunctionId, const Strand*> counted_for(view_.functions.size());
      for (const Strand& strand : strands) {
        const PathId first = options_.bottom_up ? view_.paths.parent(strand.at) : strand.leaf;
        const PathId end = options_.bottom_up ? PathTree::kRoot : strand.at;
        for (PathId path = first; path != end; path = view_.paths.parent(path)) {
          const ViewFunctionId function = view_.FunctionIdAt(path);
          if (std::exchange(counted_for[function], &strand) == &strand) continue;
          totals[function].total += strand.weight;
          totals[function].self += path == strand.leaf ? strand.weight : strand.self;
        }
      }
      for (ViewFunctionId id : view_.functions.ids())
        Add(root, id, totals[id].self, totals[id].total);
    });
  }

  void SortChildren() {
    for (CallNode& node : tree_) {
      RankBy(
          node.children, [&](CallNodeId id) { return tree_[id].total; },
          [&](CallNodeId id) { return view_.functions[tree_[id].function]; });
      KeepFirst(node.children, options_.max_children);
    }
  }

  const View& view_;
  const CallTreeOptions& options_;
  CallTree tree_;
};

}  // namespace

CallTree BuildCallTree(const View& view, const CallTreeOptions& options) {
  return CallTreeBuilder(view, options).Build();
}

}  // namespace tickscope::internal
