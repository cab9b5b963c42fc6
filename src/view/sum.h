#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// Adds up the weights of a view's samples: by function, by path, or by any other grouping.

// The three weights of a function, or of any other group of frames.
struct Totals {
  Weight self;   // The samples in which it was running.
  Weight own;    // Those, plus the samples that it owns; see View::OwnerOf().
  Weight total;  // The samples that have it anywhere on their path. Recursion counts once.
};

// Says which group each frame belongs to. Groups are numbered from 0.
struct Key {
  size_t group_count = 0;
  Table<LocationId, uint32_t> groups;
  // If set, it decides which group a sample's self weight goes to. Otherwise that is the group of
  // the sample's innermost frame.
  uint32_t (*running_group)(const ViewSample&) = nullptr;
};

template <typename GroupOf>
Key KeyOf(const View& view, size_t group_count, const GroupOf& group_of_location) {
  Key key{group_count};
  for (const Location& location : view.locations) key.groups.Add(group_of_location(location));
  return key;
}

// Returns the totals of each of the key's groups, indexed by group number.
std::vector<Totals> Sum(const View& view, const Key& key);

using TotalsByFunction = Table<ViewFunctionId, Totals>;
TotalsByFunction SumByFunction(const View& view);

// A simpler and much faster sum than Sum(), for when callers do not matter. Adds each sample's
// weight to the row `row_of(sample)`, or to no row if that is kNo.
template <typename RowOf>
auto SumSamples(const View& view, size_t row_count, const RowOf& row_of) {
  using Id = decltype(row_of(std::declval<ViewSample>()));
  Table<Id, Weight> weights(row_count);
  for (const ViewSample& sample : view.samples) {
    if (const Id id = row_of(sample); Index(id) < row_count) weights[id] += sample.weight();
  }
  return weights;
}

// The function with the most weight, and among equals the first by name. It is kNo if none has any.
std::pair<ViewFunctionId, Weight> HeaviestFunction(const View& view,
                                                   const std::map<ViewFunctionId, Weight>& weights);

// The weight of the samples that end in each path.
inline Table<PathId, Weight> SumByPath(const View& view) {
  return SumSamples(view, view.paths.size(), [](const ViewSample& sample) { return sample.path; });
}

// Turns each node's own weight into that of its whole subtree.
template <typename NodeId, typename Label, typename Value>
Table<NodeId, Value> SubtreeTotals(const PrefixTree<NodeId, Label>& tree,
                                   Table<NodeId, Value> values) {
  for (auto index = static_cast<uint32_t>(tree.size()); index-- > 1;)
    values[tree.parent(NodeId{index})] += values[NodeId{index}];
  return values;
}

}  // namespace tickscope::internal
