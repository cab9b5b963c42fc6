#include "view/build_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "view/locator.h"
#include "view/source_notes.h"

namespace tickscope::internal {
namespace {

// What building a view asks of a frame for every sample.
struct FrameTraits {
  bool is_scripted : 1;
  bool is_native_symbol : 1;
  bool is_bytecode_handler : 1;
  bool is_baseline_helper : 1;
};

FrameTraits TraitsOf(const Profile& profile, const Code& code) {
  const Function& function = profile.functions[code.function];
  const bool is_builtin = function.kind == FunctionKind::kBuiltin;
  return {IsScripted(function.kind), code.size != 0 && function.kind == FunctionKind::kNative,
          is_builtin && code.is_bytecode_handler,
          is_builtin && profile.strings[function.name].ends_with("_Baseline")};
}

class ViewBuilder {
 public:
  ViewBuilder(View& view, SourceReader& sources, Detail detail)
      : view_(view),
        profile_(*view.profile),
        filter_(view.filter),
        detail_(detail),
        patterns_(filter_),
        locator_(view, sources, detail),
        traits_(ByFrame(profile_, [&](const Code& code) { return TraitsOf(profile_, code); })),
        paths_(profile_.stacks.size(), kNo<PathId>),
        stack_verdicts_(patterns_.empty() ? 0 : profile_.stacks.size()) {
    paths_[StackTree::kRoot] = PathTree::kRoot;
    view.paths.Reserve(profile_.stacks.size());
    view.owner_depths.Resize(profile_.frames.size());
  }

  // The caller must have reserved room in `view_.samples` and `view_.left_out`, because each
  // ViewThread keeps spans into them.
  void AddThread(ThreadId id) {
    const Thread& row = profile_.threads[id];
    const TimeRange range = filter_.range;
    ViewThread thread{
        id,
        &row,
        {std::clamp(range.start, row.start, row.end), std::clamp(range.end, row.start, row.end)},
        MeasureTime(row, range)};
    thread.selects_route = SelectRoutes(row);
    const size_t first = view_.samples.size();
    const size_t first_left_out = view_.left_out.size();
    const bool infers_callers =
        filter_.infer_gc_callers && row.has_times && !row.gc_callers_are_known;
    // A GC sample without a stack borrows the callers of the sample before the collection, its
    // donor, which probably triggered it. After a long silence that is no longer a fair guess.
    const Micros longest_silence = 10 * row.interval;
    const Sample* donor = nullptr;
    Micros previous_time = 0;
    for (const Sample& sample : row.samples) {
      if (!range.Contains(sample.time)) continue;
      if (&row.samples.back() - &sample >= kSamplesAhead) Prefetch((&sample)[kSamplesAhead].stack);
      // A GC tick with any caller at all was walked, so what it shows is not to be overruled.
      const bool lacks_callers = infers_callers && sample.state == VmState::kGc &&
                                 profile_.stacks.parent(sample.stack) == StackTree::kRoot &&
                                 ScriptedPartOf(sample.stack) == StackTree::kRoot;
      if (!lacks_callers) {
        donor = IsBusy(sample.state) ? &sample : nullptr;
      } else if (donor != nullptr && (sample.time - previous_time > longest_silence ||
                                      &sample - donor > ptrdiff_t{ViewSample::kFarthestDonor})) {
        donor = nullptr;
      }
      previous_time = sample.time;
      AddSample(thread, sample, lacks_callers ? donor : nullptr);
    }
    thread.samples = std::span(view_.samples).subspan(first);
    thread.left_out = std::span(view_.left_out).subspan(first_left_out);
    view_.total += thread.total;
    view_.time.Add(thread.time);
    view_.threads.push_back(thread);
  }

  void Finish(Notes& notes) {
    patterns_.NoteUnmatched(notes);
    view_.unsampled_path = view_.paths.Intern(PathTree::kRoot, locator_.Marker("(unsampled)"));
  }

 private:
  // A stack's path in the view, and the union of the Patterns::Verdict bits of its frames.
  struct Mapped {
    PathId path;
    uint8_t verdict;
  };

  static constexpr ptrdiff_t kSamplesAhead = 8;

  void Prefetch(StackId stack) const {
    profile_.stacks.Prefetch(stack);
    PrefetchMemory(&paths_[stack]);
  }

  FrameTraits TraitsAt(StackId stack) const { return traits_[profile_.stacks.label(stack)]; }

  // As ScriptedPart(), but quicker.
  StackId ScriptedPartOf(StackId stack) const {
    return profile_.stacks.PrefixEndingIn(
        stack, [&](FrameId frame) { return traits_[frame].is_scripted; });
  }

  std::vector<bool> SelectRoutes(const Thread& thread) {
    std::vector<bool> selected = {filter_.routes.empty()};
    if (!thread.request_log) return selected;
    for (const std::string& route : thread.request_log->routes)
      selected.push_back(filter_.routes.empty() || patterns_.MatchesRoute(route));
    return selected;
  }

  // Whether the position in the caller of the stack's innermost frame is out of date. That happens
  // in two cases. V8 stores an interpreted frame's position only when it makes a call, so it is old
  // while a bytecode handler runs. And a helper of baseline code has no frame, so the stack walk
  // can skip the function that called it.
  bool LeavesCallerStale(StackId stack) const {
    const FrameTraits traits = TraitsAt(stack);
    const StackId caller = profile_.stacks.parent(stack);
    if (!(traits.is_bytecode_handler || traits.is_baseline_helper) || caller == StackTree::kRoot)
      return false;
    if (profile_.FrameOf(caller).line != 0) return false;  // The outside sampler read the true one.
    return traits.is_bytecode_handler || profile_.CodeOf(caller).tier != Tier::kBaseline;
  }

  // The part of a stack that ends in its innermost script frame.
  struct Callers {
    StackId stack = StackTree::kRoot;
    bool is_stale = false;  // The position in that frame is out of date.
  };

  Callers CallersOf(StackId stack) const {
    const StackId scripted = ScriptedPartOf(stack);
    if (scripted == StackTree::kRoot || scripted == stack) return {scripted};
    while (profile_.stacks.parent(stack) != scripted) stack = profile_.stacks.parent(stack);
    return {scripted, LeavesCallerStale(stack)};
  }

  // Records in `sample` the profile's frame that holds its owner: the innermost script call that is
  // not hidden. It is the same call that View::OwnerOf() finds on the path.
  void SetOwner(Callers scripted, ViewSample& sample) {
    for (StackId at = scripted.stack; at != StackTree::kRoot;
         at = ScriptedPartOf(profile_.stacks.parent(at))) {
      const FrameId frame = profile_.stacks.label(at);
      const auto locations = locator_.Locate(frame);
      for (size_t depth = locations.size(); depth-- > 0;) {
        if ((VerdictOn(locations[depth]) & Patterns::kHidden) != 0) continue;
        view_.owner_depths[frame] = static_cast<uint16_t>(depth);
        sample.owner_frame = frame;
        sample.owner_is_stale = scripted.is_stale && at == scripted.stack;
        return;
      }
    }
  }

  // Returns the path of `scripted`, extended by the frames that `stack` has beyond its prefix
  // `base`. A stale position is marked as approximate.
  Mapped MapAround(Callers scripted, StackId base, StackId stack) {
    Mapped mapped = scripted.is_stale ? Extend(Map(profile_.stacks.parent(scripted.stack)),
                                               profile_.stacks.label(scripted.stack), true)
                                      : Map(scripted.stack);
    for (; stack != base; stack = profile_.stacks.parent(stack)) unmapped_.push_back(stack);
    for (; !unmapped_.empty(); unmapped_.pop_back())
      mapped = Extend(mapped, profile_.stacks.label(unmapped_.back()));
    return mapped;
  }

  void AddSample(ViewThread& thread, const Sample& sample, const Sample* donor) {
    const StackId stack = WithoutOwnEntry(sample.stack);
    const Callers scripted = CallersOf(donor != nullptr ? donor->stack : stack);
    const bool borrows_callers = donor != nullptr && scripted.stack != StackTree::kRoot;
    const Mapped mapped = borrows_callers ? MapAround(scripted, StackTree::kRoot, stack)
                          : scripted.is_stale && detail_ == Detail::kLine
                              ? MapAround(scripted, scripted.stack, stack)
                              : Map(stack);
    ViewSample added{&sample, mapped.path == PathTree::kRoot ? HiddenPath() : mapped.path,
                     thread.id};
    SetOwner(scripted, added);
    // The category is that of the running function, even if the filter hides that function.
    const auto leaf = locator_.Locate(profile_.stacks.label(sample.stack));
    const ViewFunctionId running =
        leaf.empty() ? view_.FunctionIdAt(added.path) : view_.locations[leaf.back()].function;
    added.category = CategoryOfSample(sample.state, view_.functions[running].category);
    added.has_amount = IsBusy(sample.state) || filter_.states.any();
    if (borrows_callers) added.donor_distance = &sample - donor;
    const bool is_selected = filter_.Selects(sample.state) && patterns_.Keeps(mapped.verdict) &&
                             thread.selects_route[sample.route];
    (is_selected ? view_.samples : view_.left_out).push_back(added);
    if (is_selected) thread.total += added.weight();
  }

  // When JavaScript calls a native function, V8 adds a frame at that function's entry point. If the
  // tick is in that same function, it would seem to call itself, so one of the two is dropped.
  StackId WithoutOwnEntry(StackId stack) const {
    const StackId caller = profile_.stacks.parent(stack);
    if (caller == StackTree::kRoot || !TraitsAt(caller).is_native_symbol) return stack;
    const Frame& entry = profile_.FrameOf(caller);
    return entry.offset == 0 && entry.code == profile_.FrameOf(stack).code ? caller : stack;
  }

  // Returns a stack's path. Results are cached, so only the frames beyond the nearest ancestor that
  // is already mapped need any work.
  Mapped Map(StackId stack) {
    for (; paths_[stack] == kNo<PathId>; stack = profile_.stacks.parent(stack)) {
      locator_.Prefetch(profile_.stacks.label(stack));
      unmapped_.push_back(stack);
    }
    Mapped mapped{paths_[stack], patterns_.empty() ? uint8_t{0} : stack_verdicts_[stack]};
    for (; !unmapped_.empty(); unmapped_.pop_back()) {
      mapped = Extend(mapped, profile_.stacks.label(unmapped_.back()));
      paths_[unmapped_.back()] = mapped.path;
      if (!patterns_.empty()) stack_verdicts_[unmapped_.back()] = mapped.verdict;
    }
    return mapped;
  }

  Mapped Extend(Mapped mapped, FrameId frame, bool is_stale = false) {
    for (LocationId location : locator_.Locate(frame)) {
      const uint8_t verdict = VerdictOn(location);
      if (is_stale) location = locator_.Approximate(location);
      mapped.verdict |= verdict;
      if ((verdict & Patterns::kHidden) == 0)
        mapped.path = view_.paths.Intern(mapped.path, location);
    }
    return mapped;
  }

  uint8_t VerdictOn(LocationId location) {
    if (patterns_.empty()) return 0;
    const ViewFunctionId id = view_.locations[location].function;
    while (function_verdicts_.size() <= Index(id)) {
      const SourceFunction& function =
          view_.functions[static_cast<ViewFunctionId>(function_verdicts_.size())];
      function_verdicts_.Add(patterns_.Match(function));
    }
    return function_verdicts_[id];
  }

  // The path of a sample whose frames are all hidden.
  PathId HiddenPath() {
    if (hidden_ == kNo<PathId>)
      hidden_ = view_.paths.Intern(
          PathTree::kRoot, locator_.Marker(filter_.only_app ? kOutsideAppName : kHiddenName));
    return hidden_;
  }

  View& view_;
  const Profile& profile_;
  const Filter& filter_;
  Detail detail_;
  Patterns patterns_;
  Locator locator_;
  Table<FrameId, FrameTraits> traits_;
  Table<StackId, PathId> paths_;
  Table<StackId, uint8_t> stack_verdicts_;
  Table<ViewFunctionId, uint8_t> function_verdicts_;
  std::vector<StackId> unmapped_;
  PathId hidden_ = kNo<PathId>;
};

// The time from the first start to the last end of the threads that share the clock of a recorded
// run, clipped to the filter's range.
Micros WallTimeOnCommonClock(const View& view) {
  TimeRange extent{.start = TimeRange().end, .end = TimeRange().start};
  for (const ViewThread& thread : view.threads) {
    if (thread.row->has_common_clock)
      extent = {std::min(extent.start, thread.row->start), std::max(extent.end, thread.row->end)};
  }
  return view.filter.range.Overlap(extent.start, extent.end);
}

// Warns if the time without ticks is at least 100 ms and 2% of the wall time.
void NoteSilencedTime(const View& view, Notes& notes) {
  const TimeBudget& time = view.time;
  if (time.silenced < 100'000 || time.silenced < time.wall / 50) return;
  const std::string_view causes =
      view.AnyThread([](const Thread& thread) { return thread.sampler == SamplerKind::kV8; })
          ? "the machine was overloaded, V8 was logging a large script, or another CPU profiler "
            "(--cpu-prof, the inspector, a monitoring agent) shut V8's log"
          : "the machine was overloaded, or the sampler was held up";
  notes.Add("silenced", fmt::format("for {} ms the program ran without ticks, which counts as "
                                    "unsampled and may hide stalls; {}",
                                    time.silenced / 1000, causes));
}

}  // namespace

View BuildView(const Profile& profile, const Filter& filter, Detail detail, Notes& notes,
               std::shared_ptr<SourceReader> sources) {
  if (!sources) sources = std::make_shared<SourceReader>(profile);
  View view{.profile = &profile, .names = sources, .measure = profile.measure, .filter = filter};
  const std::vector<ThreadId> threads = SelectThreads(profile, filter);
  size_t available = 0;
  for (ThreadId id : threads) available += profile.threads[id].samples.size();
  view.samples.reserve(available);
  if (filter.drops_samples()) view.left_out.reserve(available);
  ViewBuilder builder(view, *sources, detail);
  for (ThreadId id : threads) builder.AddThread(id);
  builder.Finish(notes);
  view.time.wall = std::max(view.time.wall, WallTimeOnCommonClock(view));

  NoteMapProblems(view, sources->scripts(), notes);
  NoteHiddenInlining(view, notes);
  if (!filter.routes.empty()) NoteInexactRoutes(view, notes);
  if (view.AnyThread([](const Thread& thread) { return thread.knows_live_samples; }) &&
      notes.Find("inlined-allocations") == nullptr)
    notes.Add("inlined-allocations", kInlinedAllocationsCaveat);
  // If part of the profile is known to be missing, another note already gives the cause.
  if (!profile.lacks_part) NoteSilencedTime(view, notes);
  if (filter.SelectsRestingTime() && view.HoldsMergedProfile()) {
    notes.Add(
        "merged-rest",
        "a merged profile counts logging and atomics-wait ticks, but does not keep their time");
  }
  if (view.samples.empty() && available > 0)
    notes.Add("nothing-selected", "no sample passes the filters; loosen them");
  return view;
}

}  // namespace tickscope::internal
