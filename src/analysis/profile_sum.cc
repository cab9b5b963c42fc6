#include "analysis/profile_sum.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

FrameId CopyLocation(const View& view, const Location& location, ProfileBuilder& builder) {
  const SourceFunction& function = view.functions[location.function];
  // A frame has no file of its own, so it cannot hold a line that lies in another file.
  const bool has_line = location.file == function.file;
  return builder.InternFrame(
      {.code = builder.InternCode(function.kind, function.name, function.file, function.line,
                                  function.column),
       .is_inlined = location.is_inlined,
       .is_approximate = has_line && location.precision == Precision::kApproximate,
       .line = has_line ? location.line : 0});
}

// Returns the stack in `builder` of each of the view's paths.
Table<PathId, StackId> CopyPaths(const View& view, ProfileBuilder& builder) {
  Table<LocationId, FrameId> frames;
  for (const Location& location : view.locations) frames.Add(CopyLocation(view, location, builder));
  Table<PathId, StackId> stacks(view.paths.size(), StackTree::kRoot);
  for (PathId path : view.paths.ids()) {
    if (path == PathTree::kRoot) continue;
    stacks[path] = builder.profile().stacks.Intern(stacks[view.paths.parent(path)],
                                                   frames[view.paths.label(path)]);
  }
  return stacks;
}

[[noreturn]] void RefuseLargeSum() {
  throw Error("the profiles add up to more than {} ticks or {} seconds, the limits; merge fewer",
              kMaxTicks, kMaxMicros / 1'000'000);
}

}  // namespace

void ProfileSum::RequireSameMeasure(const Profile& profile, const std::string& input) const {
  if (totals_.profiles == 0 || profile.measure == measure_) return;
  throw Error(
      "{}: it measures {}, but the profiles before it measure {}; merge each kind apart, or choose "
      "one with --measure and --skip-damaged",
      input, profile.measure.name, measure_.name);
}

void ProfileSum::Add(const View& view) {
  const int64_t profiles = view.MergedProfileCount().value_or(1);
  if (profiles == 0) return;
  measure_ = view.measure;
  totals_ = {totals_.profiles + profiles, totals_.idle + view.time.idle,
             totals_.unsampled + view.time.unsampled, totals_.logging + view.time.logging,
             totals_.crashed + view.CrashedProfileCount()};
  total_ += view.total;
  if (total_.ticks > kMaxTicks || std::max({total_.amount, totals_.profiles, totals_.idle,
                                            totals_.unsampled, totals_.logging}) > kMaxMicros)
    RefuseLargeSum();
  for (const ViewThread& thread : view.threads)
    longest_interval_ = std::max(longest_interval_, thread.row->interval);
  const Table<PathId, StackId> stacks = CopyPaths(view, builder_);
  for (const ViewSample& sample : view.samples) {
    StackId stack = stacks[sample.path];
    if (view.HasInferredCallers(sample)) stack = builder_.WithInferredCallers(stack);
    weights_[{stack, sample.state()}] += sample.weight();
  }
}

Profile ProfileSum::Finish() && {
  builder_.profile().measure = measure_;
  ThreadBuilder thread(builder_, "");
  thread.thread().merged = totals_;
  for (const auto& [key, weight] : weights_) {
    if (!thread.AddWeighted({.stack = key.first, .state = key.second},
                            static_cast<double>(weight.ticks), static_cast<double>(weight.amount)))
      RefuseLargeSum();
  }
  std::move(thread).Finish({.asked_interval = static_cast<double>(longest_interval_)});
  return std::move(builder_).Finish();
}

}  // namespace tickscope::internal
