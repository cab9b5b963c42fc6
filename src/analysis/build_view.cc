#include "analysis/build_view.h"

#include <vector>

#include "analysis/locator.h"

namespace tickscope::internal {
namespace {

class ViewBuilder {
 public:
  ViewBuilder(View& view, const Filter& filter, Detail detail)
      : view_(view),
        profile_(*view.profile),
        filter_(filter),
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
      const bool lacks_stack = filter_.infer_gc_callers && thread.has_times && IsBareGc(sample);
      if (!lacks_stack) {
        before_gc = IsBusy(sample.state) ? sample.stack : StackTree::kRoot;
      } else if (sample.time - previous_time > longest_silence) {
        before_gc = StackTree::kRoot;
      }
      previous_time = sample.time;
      if (filter_.Selects(sample.state))
        AddSample(id, sample, lacks_stack ? ScriptedPart(before_gc) : StackTree::kRoot);
    }
  }

  void Finish(Notes& notes) const { patterns_.NoteUnmatched(notes); }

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

  StackId ScriptedPart(StackId stack) const {
    while (stack != StackTree::kRoot && !IsScriptedAt(stack)) stack = profile_.stacks.parent(stack);
    return stack;
  }

  void AddSample(ThreadId thread, const Sample& sample, StackId inferred_callers) {
    const bool is_inferred = inferred_callers != StackTree::kRoot;
    const FrameId leaf = profile_.stacks.label(sample.stack);
    Mapped mapped =
        is_inferred ? Extend(Map(inferred_callers), leaf) : Map(WithoutOwnEntry(sample.stack));
    if (!patterns_.Keeps(mapped.verdict)) return;
    if (mapped.path == PathTree::kRoot) mapped.path = HiddenPath();
    const bool takes_time = IsBusy(sample.state) || filter_.states.any();
    const auto locations = locator_.Locate(leaf);
    const ViewFunctionId running = locations.empty() ? view_.FunctionIdAt(mapped.path)
                                                     : view_.locations[locations.back()].function;
    view_.samples.push_back({sample.time, takes_time ? sample.duration : 0, mapped.path,
                             sample.ticks, thread, sample.state,
                             CategoryOfSample(sample.state, view_.functions[running].category),
                             is_inferred, sample.stack});
    view_.total += view_.samples.back().weight();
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

  Mapped Extend(Mapped mapped, FrameId frame) {
    for (LocationId location : locator_.Locate(frame)) {
      const uint8_t verdict = patterns_.empty() ? 0 : VerdictOn(view_.locations[location].function);
      mapped.verdict |= verdict;
      if ((verdict & Patterns::kHidden) == 0)
        mapped.path = view_.paths.Intern(mapped.path, location);
    }
    return mapped;
  }

  uint8_t VerdictOn(ViewFunctionId id) {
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
  Patterns patterns_;
  Locator locator_;
  Table<StackId, PathId> paths_;
  Table<StackId, uint8_t> stack_verdicts_;
  Table<ViewFunctionId, uint8_t> function_verdicts_;
  std::vector<StackId> unmapped_;
  PathId hidden_ = kNo<PathId>;
};

}  // namespace

View BuildView(const Profile& profile, const Filter& filter, Detail detail, Notes& notes) {
  View view{.profile = &profile, .threads = SelectThreads(profile, filter), .range = filter.range};
  view.filter = std::make_shared<Filter>(filter);
  view.time = MeasureTime(profile, view.threads, filter.range);
  size_t available = 0;
  for (ThreadId thread : view.threads) available += profile.threads[thread].samples.size();
  view.samples.reserve(available);

  ViewBuilder builder(view, filter, detail);
  for (ThreadId thread : view.threads) builder.AddThread(thread);
  builder.Finish(notes);
  if (view.samples.empty() && available > 0)
    notes.Add("nothing-selected", "no sample passes the filters; loosen them");
  return view;
}

}  // namespace tickscope::internal
