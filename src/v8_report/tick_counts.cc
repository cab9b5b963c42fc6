#include "v8_report/tick_counts.h"

#include <fmt/core.h>

#include <tuple>

#include "base/hash_map.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

bool MentionsIc(std::string_view text) {
  return Contains(text, "CallIC") || Contains(text, "LoadIC") || Contains(text, "StoreIC");
}

// Whether code is an inline cache or a handler. V8's tool searches the whole label instead, and so
// wrongly hides a JavaScript function named myLoadIC too.
bool IsIc(std::string_view type, std::string_view name) {
  if (type == "LoadGlobalIC" || type.ends_with("Handler") || MentionsIc(type)) return true;
  if (type == "Builtin") return MentionsIc(name);
  ConsumePrefix(name, "Keyed");
  return type == "Stub" &&
         (name.starts_with("CallIC") || name.starts_with("LoadIC") || name.starts_with("StoreIC"));
}

class TickCounter {
 public:
  TickCounter(const Profile& profile, const ReportTicks& ticks, const ReportOptions& options)
      : profile_(profile),
        ticks_(ticks),
        options_(options),
        by_code_(profile.code.size()),
        by_frame_(profile.frames.size()) {
    FindNamesakes();
  }

  TickCounts Count() && {
    std::vector<Walk> walks;
    walks.reserve(ticks_.kept.size());
    for (size_t i = 0; i < ticks_.kept.size(); ++i) {
      const ReportTicks::Kept& tick = ticks_.kept[i];
      if (i + kTicksAhead < ticks_.kept.size())
        profile_.stacks.Prefetch(ticks_.kept[i + kTicksAhead].stack);
      if (namesakes_left_ > 0) NumberNamesakes(tick);
      if (const Walk walk = CountLeaf(tick); walk.label != kNo<LabelId>) walks.push_back(walk);
      CountEntryPoint(tick);
    }
    CountCallers(std::move(walks));
    return std::move(counts_);
  }

 private:
  static constexpr size_t kTicksAhead = 16;  // How far ahead stacks are prefetched.

  struct Entry {
    LabelId label = kNo<LabelId>;
    ReportSection section = ReportSection::kUnknown;
    bool is_hidden = false;
  };

  // A cursor that moves along one tick's stack, from the leaf to the root.
  struct Walk {
    LabelId label;    // The label of the current frame; kNo after the last frame.
    StackId callers;  // The frames that are still to be visited.
    uint32_t ticks;
    CallerNodeId node = CallerTree::kRoot;  // The tree node for the frames already visited.
  };

  // Finds the "namesakes": code objects that belong to no function, such as stubs, and share their
  // name with another such object. Also marks the frames and stacks that hold one.
  void FindNamesakes() {
    const auto is_numbered = [](const Code& code) {
      return code.label.type != StringId::kEmpty && code.label.sfi == kNo<SfiId>;
    };
    HashMap<StringId, uint32_t> uses;
    for (const Code& code : profile_.code) {
      if (is_numbered(code)) ++uses[code.label.name];
    }
    for (const Code& code : profile_.code) {
      const bool is_namesake = is_numbered(code) && uses[code.label.name] > 1;
      code_is_namesake_.Add(is_namesake);
      namesakes_left_ += is_namesake ? 1 : 0;
    }
    for (const Frame& frame : profile_.frames)
      frame_is_namesake_.Add(code_is_namesake_[frame.code] ? 1 : 0);
    if (namesakes_left_ == 0) return;
    has_namesake_ = profile_.stacks.Inherit<uint8_t>([&](uint8_t callers, StackId id) {
      return callers | frame_is_namesake_[profile_.stacks.label(id)];
    });
  }

  // V8's tool appends " {1}", " {2}" and so on to namesakes, in the order in which it first looks
  // them up, at any depth of a stack. Look them up in the same order to get the same numbers.
  void NumberNamesakes(const ReportTicks::Kept& tick) {
    if (tick.sample->stack_top != kNo<CodeId>) EntryOf(tick.sample->stack_top);
    for (StackId stack = tick.stack; has_namesake_[stack] != 0;
         stack = profile_.stacks.parent(stack)) {
      has_namesake_[stack] = 0;
      if (frame_is_namesake_[profile_.stacks.label(stack)] != 0) EntryAt(stack);
    }
  }

  Entry EntryAt(StackId stack) {
    const FrameId frame = profile_.stacks.label(stack);
    if (by_frame_[frame].label == kNo<LabelId>)
      by_frame_[frame] = EntryOf(profile_.frames[frame].code);
    return by_frame_[frame];
  }

  Entry EntryOf(CodeId id) {
    if (by_code_[id].label != kNo<LabelId>) return by_code_[id];
    const Code& code = profile_.code[id];
    std::string text = LabelOf(profile_, code);
    if (code_is_namesake_[id]) {
      --namesakes_left_;
      if (const uint32_t earlier = name_uses_[code.label.name]++; earlier > 0)
        text += fmt::format(" {{{}}}", earlier);
    }
    const ReportSection section = SectionOf(profile_, code);
    auto [at, is_new] = by_text_.try_emplace({text, section});
    if (is_new) at.value() = counts_.labels.Add({std::move(text), section, code.function});
    return by_code_[id] = {at->second, section,
                           ticks_.is_hidden[code.function] ||
                               (section == ReportSection::kJavaScript && IsFolded(code))};
  }

  // Whether a --separate-* flag hides this code, so that its ticks go to its caller.
  bool IsFolded(const Code& code) const {
    const std::string_view type = TypeOf(profile_, code);
    return (!options_.separate_ic && IsIc(type, NameOf(profile_, code))) ||
           (!options_.separate_bytecodes && type == "BytecodeHandler") ||
           (!options_.separate_builtins && type == "Builtin") ||
           (!options_.separate_stubs && type == "Stub");
  }

  // Moves the walk outwards to the next frame that the report shows.
  void Advance(Walk& walk) {
    walk.label = kNo<LabelId>;
    for (; walk.label == kNo<LabelId> && walk.callers != StackTree::kRoot;
         walk.callers = profile_.stacks.parent(walk.callers)) {
      const Entry entry = EntryAt(walk.callers);
      if (entry.section < ReportSection::kUnknown && !entry.is_hidden) walk.label = entry.label;
    }
  }

  Walk CountLeaf(const ReportTicks::Kept& tick) {
    Walk walk{kNo<LabelId>, tick.stack, tick.sample->ticks};
    if (tick.stack == StackTree::kRoot) return walk;
    if (const Entry leaf = EntryAt(tick.stack); leaf.section >= ReportSection::kUnknown) {
      counts_.unaccounted += walk.ticks;
      walk = {leaf.label, profile_.stacks.parent(tick.stack), walk.ticks};
    } else {
      Advance(walk);
    }
    if (walk.label != kNo<LabelId>) counts_.labels[walk.label].self += walk.ticks;
    return walk;
  }

  // Builds the bottom-up tree one level at a time, and drops each walk as soon as its node is too
  // small to be shown. Most are dropped at once, which saves a million nodes on a large profile.
  void CountCallers(std::vector<Walk> walks) {
    const auto is_too_small = [](uint64_t part, uint64_t whole) { return part < whole / 101; };
    uint64_t accounted = 0;
    for (const Walk& walk : walks) accounted += walk.ticks;
    accounted -= counts_.unaccounted;
    std::erase_if(walks, [&](const Walk& walk) {
      return is_too_small(counts_.labels[walk.label].self, accounted);
    });
    Table<CallerNodeId, uint64_t>& ticks = counts_.caller_ticks;
    ticks.Resize(1);
    for (size_t depth = 0; !walks.empty(); ++depth) {
      for (Walk& walk : walks) {
        walk.node = counts_.callers.Intern(walk.node, walk.label);
        ticks.Resize(counts_.callers.size());
        ticks[walk.node] += walk.ticks;
      }
      if (depth == options_.call_graph_size) break;
      std::erase_if(walks, [&](const Walk& walk) {
        return is_too_small(ticks[walk.node], ticks[counts_.callers.parent(walk.node)]);
      });
      for (size_t i = 0; i < walks.size(); ++i) {
        if (i + kTicksAhead < walks.size())
          profile_.stacks.Prefetch(walks[i + kTicksAhead].callers);
        Advance(walks[i]);
      }
      std::erase_if(walks, [](const Walk& walk) { return walk.label == kNo<LabelId>; });
    }
  }

  // For a tick in native code, counts its C++ entry point: the outermost symbol of the innermost
  // run of C++ frames, provided that some other frame called it.
  void CountEntryPoint(const ReportTicks::Kept& tick) {
    const ReportSection leaf = EntryAt(tick.stack).section;
    if (leaf != ReportSection::kCpp && leaf != ReportSection::kLibrary) return;
    LabelId last_symbol = kNo<LabelId>;
    for (StackId stack = tick.stack; stack != StackTree::kRoot;
         stack = profile_.stacks.parent(stack)) {
      const Entry entry = EntryAt(stack);
      if (entry.section == ReportSection::kCpp) {
        last_symbol = entry.label;
      } else if (last_symbol != kNo<LabelId> && entry.section != ReportSection::kMarker) {
        counts_.labels[last_symbol].as_entry_point += tick.sample->ticks;
        return;
      }
    }
  }

  const Profile& profile_;
  const ReportTicks& ticks_;
  const ReportOptions& options_;
  TickCounts counts_;
  Table<CodeId, Entry> by_code_;
  Table<FrameId, Entry> by_frame_;
  Table<StackId, uint8_t> has_namesake_;  // Cleared once the stack has been searched.
  Table<CodeId, bool> code_is_namesake_;
  Table<FrameId, uint8_t> frame_is_namesake_;
  size_t namesakes_left_ = 0;
  HashMap<StringId, uint32_t> name_uses_;
  HashMap<std::tuple<std::string, ReportSection>, LabelId> by_text_;
};

}  // namespace

TickCounts CountTicks(const Profile& profile, const ReportTicks& ticks,
                      const ReportOptions& options) {
  return TickCounter(profile, ticks, options).Count();
}

}  // namespace tickscope::internal
