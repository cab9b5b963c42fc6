#include "tickscope/view.h"

#include <fmt/core.h>

#include "analysis/calls/call_tree.h"
#include "analysis/calls/top.h"
#include "api/boundary.h"
#include "os/files/real_files.h"
#include "source/source_reader.h"
#include "view/build_view.h"

namespace tickscope {
namespace {

internal::Filter ModelFilter(const Filter& filter, size_t thread_count) {
  internal::Filter model{.focus = filter.focus,
                         .ignore = filter.ignore,
                         .hide = filter.hide,
                         .expand_inlined = filter.expand_inlined};
  if (filter.start) model.range.start = filter.start->count();
  if (filter.end) model.range.end = filter.end->count();
  if (model.range.start > model.range.end) throw Error("the filter's start is after its end");
  for (const size_t thread : filter.threads) {
    if (thread >= thread_count)
      throw Error(fmt::format("there is no thread {}; the profile has {}", thread, thread_count));
    model.threads.push_back(static_cast<internal::ThreadId>(thread));
  }
  for (const VmState state : filter.states)
    model.states.set(static_cast<size_t>(internal::ToModel(state)));
  return model;
}

// If the profile measures something else than time, the ticks hold the amount.
Weight PublicWeight(const internal::View& view, internal::Weight weight) {
  return {weight.ticks, std::chrono::microseconds(view.measure.is_time() ? weight.amount : 0)};
}

Function PublicFunction(const internal::SourceFunction& function) {
  return {std::string(function.name), std::string(function.file), function.line, function.column,
          static_cast<FunctionKind>(function.kind)};
}

}  // namespace

struct View::State {
  std::shared_ptr<const internal::ProfileState> profile;
  internal::View model;
  internal::Table<internal::ViewFunctionId, Function> functions;
  std::vector<std::string> warnings;
};

View::View(const Profile& profile, const Filter& filter) {
  auto state = std::make_shared<State>();
  state->profile = internal::ApiAccess::StateOf(profile);
  internal::Notes notes;
  state->model = internal::WithPublicErrors([&] {
    const internal::Profile& model = state->profile->model;
    const internal::SourceOptions options{.files = &internal::RealFiles(),
                                          .use_source_maps = filter.use_source_maps};
    return internal::BuildView(model, ModelFilter(filter, profile.threads().size()),
                               internal::Detail::kFunction, notes,
                               std::make_shared<internal::SourceReader>(model, options));
  });
  for (const internal::SourceFunction& function : state->model.functions)
    state->functions.Add(PublicFunction(function));
  if (const internal::Measure& measure = state->model.measure; !measure.is_time())
    notes.Add("not-time", "the profile measures " + measure.name +
                              ": each weight's ticks are the amount, and its time is 0");
  state->warnings = internal::WarningsOf(notes);
  state_ = std::move(state);
}

Weight View::total() const { return PublicWeight(state_->model, state_->model.total); }
const std::vector<std::string>& View::warnings() const { return state_->warnings; }

std::vector<FunctionTotals> View::Functions() const {
  const internal::TopTable top =
      internal::BuildTop(state_->model, internal::Grouping::kFunction, internal::TopOrder::kSelf);
  std::vector<FunctionTotals> rows;
  rows.reserve(top.rows.size());
  for (const auto& [function, totals] : top.rows) {
    rows.push_back({PublicFunction(function), PublicWeight(state_->model, totals.self),
                    PublicWeight(state_->model, totals.own),
                    PublicWeight(state_->model, totals.total)});
  }
  return rows;
}

void View::WalkTree(const std::function<bool(const CallNode&)>& visit,
                    const TreeOptions& options) const {
  const internal::CallTree tree =
      internal::BuildCallTree(state_->model, {.bottom_up = options.bottom_up,
                                              .min_share = options.min_share,
                                              .max_depth = options.max_depth});
  std::vector<std::pair<internal::CallNodeId, size_t>> pending;
  const auto queue_children = [&](const internal::CallNode& node, size_t depth) {
    for (size_t i = node.children.size(); i-- > 0;) pending.emplace_back(node.children[i], depth);
  };
  queue_children(tree[internal::kCallTreeTop], 0);
  while (!pending.empty()) {
    const auto [id, depth] = pending.back();
    pending.pop_back();
    const internal::CallNode& node = tree[id];
    if (visit({state_->functions[node.function], depth, PublicWeight(state_->model, node.self),
               PublicWeight(state_->model, node.total)}))
      queue_children(node, depth + 1);
  }
}

}  // namespace tickscope
