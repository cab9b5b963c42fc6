#include "view/build_view.h"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "view/locator.h"
#include "view/source_notes.h"

namespace tickscope::internal {
namespace {

class ViewBuilder {
 public:
  ViewBuilder(View& view, const Filter& filter, Detail detail)
      : view_(view),
        profile_(*view.profile),
        filter_(filter),
        detail_(detail),
        patterns_(filter),
        locator_(view, detail, filter.expand_inlined),
        paths_(profile_.stacks.size(), kNo<PathId>),
        stack_verdicts_(patterns_.empty() ? 0 : profile_.stacks.size()) {
    paths_[StackTree::kRoot] = PathTree::kRoot;
  }

  void AddThread(ThreadId id) {
    const Thread& thread = profile_.threads[id];
    // V8 logs no stack during a collection. What ran just before is likely what asked for it.
    const Micros longest_silence = 10 * thread.interval;
    StackId before_gc = StackTree::kRoot;
    Micros previous_time = 0;
    for (const Sample& sample : thread.samples) {
      if (!filter_.range.Contains(sample.time)) continue;
      const bool lacks_stack = filter_.infer_gc_callers && thread.has_times &&
                               !thread.gc_callers_are_known && IsBareGc(sample);
      if (!lacks_stack) {
        before_gc = IsBusy(sample.state) ? sample.stack : StackTree::kRoot;
      } else if (sample.time - previous_time > longest_silence) {
        before_gc = StackTree::kRoot;
      }
      previous_time = sample.time;
      AddSample(id, sample, lacks_stack ? before_gc : StackTree::kRoot);
    }
  }

  void Finish(Notes& notes) {
    patterns_.NoteUnmatched(notes);
    view_.unsampled_path = view_.paths.Intern(PathTree::kRoot, locator_.Marker("(unsampled)"));
  }

 private:
  struct Mapped {
    PathId path;
    uint8_t verdict;
  };

  bool IsScriptedAt(StackId stack) const {
    return IsScripted(profile_.FunctionOf(profile_.stacks.label(stack)).kind);
  }

  bool IsBareGc(const Sample& sample) const {
    return sample.state == VmState::kGc &&
           profile_.stacks.parent(sample.stack) == StackTree::kRoot && !IsScriptedAt(sample.stack);
  }

  // V8 stores an interpreted frame's position only when the frame calls out. A baseline helper
  // that has no frame can hide the one that called it.
  bool LeavesCallerStale(StackId stack) const {
    const Code& code = profile_.CodeOf(profile_.stacks.label(stack));
    const Function& function = profile_.functions[code.function];
    const StackId caller = profile_.stacks.parent(stack);
    if (function.kind != FunctionKind::kBuiltin || caller == StackTree::kRoot) return false;
    if (profile_.strings[code.label.type] == "BytecodeHandler") return true;
    return profile_.strings[function.name].ends_with("_Baseline") &&
           profile_.CodeOf(profile_.stacks.label(caller)).tier != Tier::kBaseline;
  }

  // A stack, and whether the position of its last frame is stale.
  struct Callers {
    StackId stack = StackTree::kRoot;
    bool is_stale = false;
  };

  Callers ScriptedPart(StackId stack) const {
    StackId inner = StackTree::kRoot;
    while (stack != StackTree::kRoot && !IsScriptedAt(stack))
      inner = std::exchange(stack, profile_.stacks.parent(stack));
    return {stack,
            stack != StackTree::kRoot && inner != StackTree::kRoot && LeavesCallerStale(inner)};
  }

  OwnerFrame FindOwner(Callers scripted) {
    for (StackId at = scripted.stack; at != StackTree::kRoot; at = profile_.stacks.parent(at)) {
      if (!IsScriptedAt(at)) continue;
      const auto locations = locator_.Locate(profile_.stacks.label(at));
      for (size_t depth = locations.size(); depth-- > 0;) {
        if ((VerdictOn(locations[depth]) & Patterns::kHidden) != 0) continue;
        return {profile_.stacks.label(at), static_cast<uint16_t>(depth),
                scripted.is_stale && at == scripted.stack};
      }
    }
    return {};
  }

  // The path of `scripted`, and then of the frames that `stack` has above `base`.
  Mapped MapAround(Callers scripted, StackId base, StackId stack) {
    Mapped mapped = scripted.is_stale ? Extend(Map(profile_.stacks.parent(scripted.stack)),
                                               profile_.stacks.label(scripted.stack), true)
                                      : Map(scripted.stack);
    for (; stack != base; stack = profile_.stacks.parent(stack)) unmapped_.push_back(stack);
    for (; !unmapped_.empty(); unmapped_.pop_back())
      mapped = Extend(mapped, profile_.stacks.label(unmapped_.back()));
    return mapped;
  }

  void AddSample(ThreadId thread, const Sample& sample, StackId before_gc) {
    const FrameId leaf = profile_.stacks.label(sample.stack);
    const StackId stack = WithoutOwnEntry(sample.stack);
    const Callers scripted = ScriptedPart(before_gc != StackTree::kRoot ? before_gc : stack);
    const bool is_inferred = before_gc != StackTree::kRoot && scripted.stack != StackTree::kRoot;
    Mapped mapped = is_inferred ? MapAround(scripted, StackTree::kRoot, stack)
                    : scripted.is_stale && detail_ == Detail::kLine
                        ? MapAround(scripted, scripted.stack, stack)
                        : Map(stack);
    if (mapped.path == PathTree::kRoot) mapped.path = HiddenPath();
    const bool takes_time = IsBusy(sample.state) || filter_.states.any();
    const OwnerFrame owner = FindOwner(scripted);
    const auto locations = locator_.Locate(leaf);
    const ViewFunctionId running = locations.empty() ? view_.FunctionIdAt(mapped.path)
                                                     : view_.locations[locations.back()].function;
    const bool is_selected = filter_.Selects(sample.state) && patterns_.Keeps(mapped.verdict);
    const ViewSample& added =
        (is_selected ? view_.samples : view_.left_out)
            .emplace_back(
                ViewSample{&sample, mapped.path, thread, owner.frame, owner.depth,
                           CategoryOfSample(sample.state, view_.functions[running].category),
                           owner.is_stale, is_inferred, takes_time});
    if (is_selected) view_.total += added.weight();
  }

  // V8 lists the native function that JavaScript called by its entry point. When that function
  // itself is running, it would seem to call itself.
  StackId WithoutOwnEntry(StackId stack) const {
    const StackId caller = profile_.stacks.parent(stack);
    if (caller == StackTree::kRoot) return stack;
    const Frame& entry = profile_.frames[profile_.stacks.label(caller)];
    if (entry.offset != 0 || entry.code != profile_.frames[profile_.stacks.label(stack)].code)
      return stack;
    const Code& code = profile_.code[entry.code];
    return code.size != 0 && profile_.functions[code.function].kind == FunctionKind::kNative
               ? caller
               : stack;
  }

  Mapped Map(StackId stack) {
    for (; paths_[stack] == kNo<PathId>; stack = profile_.stacks.parent(stack))
      unmapped_.push_back(stack);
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
      const ViewFunction& function =
          view_.functions[static_cast<ViewFunctionId>(function_verdicts_.size())];
      function_verdicts_.Add(patterns_.Match(function.name, function.file));
    }
    return function_verdicts_[id];
  }

  PathId HiddenPath() {
    if (hidden_ == kNo<PathId>)
      hidden_ = view_.paths.Intern(PathTree::kRoot, locator_.Marker("(hidden)"));
    return hidden_;
  }

  View& view_;
  const Profile& profile_;
  const Filter& filter_;
  Detail detail_;
  Patterns patterns_;
  Locator locator_;
  Table<StackId, PathId> paths_;
  Table<StackId, uint8_t> stack_verdicts_;
  Table<ViewFunctionId, uint8_t> function_verdicts_;
  std::vector<StackId> unmapped_;
  PathId hidden_ = kNo<PathId>;
};

void NoteSilencedTime(const TimeBudget& time, Notes& notes) {
  if (time.silenced < 100'000 || time.silenced < time.wall / 50) return;
  notes.Add(
      "silenced",
      fmt::format("for {} ms the program ran without ticks, which counts as unsampled and may "
                  "hide stalls; the machine was overloaded, V8 was logging a large script, or "
                  "another CPU profiler (--cpu-prof, the inspector, a monitoring agent) shut V8's "
                  "log",
                  time.silenced / 1000));
}

}  // namespace

View BuildView(const Profile& profile, const Filter& filter, Detail detail, Notes& notes) {
  View view{.profile = &profile, .threads = SelectThreads(profile, filter), .range = filter.range};
  view.filter = std::make_shared<Filter>(filter);
  view.sources = std::make_shared<Sources>(profile, filter);
  view.time = MeasureTime(profile, view.threads, filter.range);
  size_t available = 0;
  for (ThreadId thread : view.threads) available += profile.threads[thread].samples.size();
  view.samples.reserve(available);
  if (filter.drops_samples()) view.left_out.reserve(available);

  ViewBuilder builder(view, filter, detail);
  for (ThreadId thread : view.threads) builder.AddThread(thread);
  builder.Finish(notes);
  NoteMapProblems(view, notes);
  if (!profile.lacks_part) NoteSilencedTime(view.time, notes);  // Else the cause has its own note.
  if (view.samples.empty() && available > 0)
    notes.Add("nothing-selected", "no sample passes the filters; loosen them");
  return view;
}

}  // namespace tickscope::internal
