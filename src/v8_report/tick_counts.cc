#include "v8_report/tick_counts.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/hash_map.h"
#include "base/intern_map.h"
#include "base/text/strings.h"
#include "base/turns.h"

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

constexpr size_t kTicksAhead = 16;  // How far ahead stacks are prefetched.

// Counts the C++ entry point of each tick in native code: the outermost symbol of the innermost run
// of C++ frames, provided that some other frame called it.
Table<CodeId, uint64_t> CountEntryPoints(const Profile& profile, const ReportTicks& ticks) {
  const auto sections =
      ByFrame(profile, [&](const Code& code) { return SectionOf(profile, code); });
  Table<CodeId, uint64_t> counts(profile.code.size());
  for (size_t i = 0; i < ticks.kept.size(); ++i) {
    if (i + kTicksAhead < ticks.kept.size())
      profile.stacks.Prefetch(ticks.kept[i + kTicksAhead].stack);
    const ReportTicks::Kept& tick = ticks.kept[i];
    FrameId last_symbol = kNo<FrameId>;
    for (StackId stack = tick.stack; stack != StackTree::kRoot;
         stack = profile.stacks.parent(stack)) {
      const ReportSection section = sections[profile.stacks.label(stack)];
      if (section == ReportSection::kCpp) {
        last_symbol = profile.stacks.label(stack);
      } else if (stack == tick.stack && section != ReportSection::kLibrary) {
        break;
      } else if (last_symbol != kNo<FrameId> && section != ReportSection::kMarker) {
        counts[profile.frames[last_symbol].code] += tick.sample->ticks;
        break;
      }
    }
  }
  return counts;
}

// Marks the "namesakes": code objects that belong to no function, such as stubs, and share their
// name with another such object.
Table<CodeId, uint8_t> FindNamesakes(const Profile& profile) {
  const auto is_numbered = [](const Code& code) {
    return code.label.type != StringId::kEmpty && code.label.sfi == kNo<SfiId>;
  };
  HashMap<StringId, uint32_t> uses;
  for (const Code& code : profile.code) {
    if (is_numbered(code)) ++uses[code.label.name];
  }
  Table<CodeId, uint8_t> marks;
  for (const Code& code : profile.code)
    marks.Add(is_numbered(code) && uses[code.label.name] > 1 ? 1 : 0);
  return marks;
}

// V8's tool appends " {1}", " {2}" and so on to namesakes, in the order in which it first looks
// them up, at any depth of a stack. This returns the same numbers, with 0 for none.
Table<CodeId, uint32_t> NumberNamesakes(const Profile& profile, const ReportTicks& ticks) {
  Table<CodeId, uint32_t> numbers(profile.code.size());
  Table<CodeId, uint8_t> is_waiting = FindNamesakes(profile);
  size_t waiting = std::count(is_waiting.begin(), is_waiting.end(), 1);
  if (waiting == 0) return numbers;
  HashMap<StringId, uint32_t> uses;
  const auto look_up = [&](CodeId code) {
    if (code == kNo<CodeId> || std::exchange(is_waiting[code], 0) == 0) return;
    numbers[code] = uses[profile.code[code].label.name]++;
    --waiting;
  };
  Table<FrameId, uint8_t> is_namesake;
  for (const Frame& frame : profile.frames) is_namesake.Add(is_waiting[frame.code]);
  // A stack's mark is cleared once it has been searched.
  auto has_namesake = profile.stacks.Inherit<uint8_t>(
      [&](uint8_t callers, StackId id) { return callers | is_namesake[profile.stacks.label(id)]; });
  for (auto tick = ticks.kept.begin(); tick != ticks.kept.end() && waiting > 0; ++tick) {
    look_up(tick->sample->stack_top);
    for (StackId stack = tick->stack; has_namesake[stack] != 0;
         stack = profile.stacks.parent(stack)) {
      has_namesake[stack] = 0;
      if (is_namesake[profile.stacks.label(stack)] != 0) look_up(profile.FrameOf(stack).code);
    }
  }
  return numbers;
}

class TickCounter {
 public:
  TickCounter(const Profile& profile, const ReportTicks& ticks, const ReportOptions& options)
      : profile_(profile), ticks_(ticks), options_(options) {}

  TickCounts Count() && {
    auto numbers = StartTask(options_.jobs, [&] { return NumberNamesakes(profile_, ticks_); });
    std::vector<std::string> texts;
    texts.reserve(profile_.code.size());
    for (const Code& code : profile_.code) texts.push_back(LabelOf(profile_, code));
    const Table<CodeId, uint32_t> numbered = numbers.get();
    auto entry_points =
        StartTask(options_.jobs, [&] { return CountEntryPoints(profile_, ticks_); });
    const Table<CodeId, Entry> by_code = AddLabels(std::move(texts), numbered);
    Table<FrameId, LabelId> unaccounted_labels;
    unaccounted_labels.Reserve(profile_.frames.size());
    counts_.shown_labels.Reserve(profile_.frames.size());
    for (const Frame& frame : profile_.frames) {
      const Entry entry = by_code[frame.code];
      const bool is_known = entry.section < ReportSection::kUnknown;
      counts_.shown_labels.Add(is_known && !entry.is_hidden ? entry.label : kNo<LabelId>);
      unaccounted_labels.Add(is_known ? kNo<LabelId> : entry.label);
    }
    CountLeaves(unaccounted_labels);
    const Table<CodeId, uint64_t> entered = entry_points.get();
    for (const CodeId code : entered.ids())
      counts_.labels[by_code[code].label].as_entry_point += entered[code];
    return std::move(counts_);
  }

 private:
  struct Entry {
    LabelId label = kNo<LabelId>;
    ReportSection section = ReportSection::kUnknown;
    bool is_hidden = false;
  };

  // Gives each code object the row that has its text and number.
  Table<CodeId, Entry> AddLabels(std::vector<std::string> texts,
                                 const Table<CodeId, uint32_t>& numbers) {
    Table<CodeId, Entry> entries;
    HashIndex rows;
    counts_.labels.Reserve(texts.size());
    for (const CodeId id : profile_.code.ids()) {
      const Code& code = profile_.code[id];
      std::string& text = texts[Index(id)];
      if (numbers[id] > 0) text += fmt::format(" {{{}}}", numbers[id]);
      const ReportSection section = SectionOf(profile_, code);
      const auto is_same = [&](uint32_t row) {
        return counts_.labels[LabelId{row}].section == section &&
               counts_.labels[LabelId{row}].text == text;
      };
      const auto next = static_cast<uint32_t>(counts_.labels.size());
      const uint32_t row = rows.FindOrAdd(Hash()(text), is_same, next);
      if (row == next) counts_.labels.Add({std::move(text), section, code.function});
      entries.Add({LabelId{row}, section,
                   ticks_.is_hidden[code.function] ||
                       (section == ReportSection::kJavaScript && IsFolded(code))});
    }
    return entries;
  }

  // Whether a --separate-* flag hides this code, so that its ticks go to its caller.
  bool IsFolded(const Code& code) const {
    const std::string_view type = TypeOf(profile_, code);
    return (!options_.separate_ic && IsIc(type, NameOf(profile_, code))) ||
           (!options_.separate_bytecodes && type == "BytecodeHandler") ||
           (!options_.separate_builtins && type == "Builtin") ||
           (!options_.separate_stubs && type == "Stub");
  }

  void CountLeaves(const Table<FrameId, LabelId>& unaccounted_labels) {
    const StackTree& stacks = profile_.stacks;
    Table<LabelId, uint64_t> self(counts_.labels.size());  // Far smaller than the labels' rows.
    counts_.leaves.reserve(ticks_.kept.size());
    for (size_t i = 0; i < ticks_.kept.size(); ++i) {
      if (i + kTicksAhead < ticks_.kept.size()) stacks.Prefetch(ticks_.kept[i + kTicksAhead].stack);
      const ReportTicks::Kept& tick = ticks_.kept[i];
      if (tick.stack == StackTree::kRoot) continue;
      StackWalk walk{kNo<LabelId>, tick.stack, tick.sample->ticks};
      const FrameId leaf = stacks.label(tick.stack);
      if (counts_.shown_labels[leaf] == kNo<LabelId> && unaccounted_labels[leaf] != kNo<LabelId>) {
        counts_.unaccounted += walk.ticks;
        walk = {unaccounted_labels[leaf], stacks.parent(tick.stack), walk.ticks};
      } else {
        counts_.Advance(stacks, walk);
      }
      if (walk.label == kNo<LabelId>) continue;
      self[walk.label] += walk.ticks;
      counts_.leaves.push_back(walk);
    }
    for (const LabelId label : self.ids()) counts_.labels[label].self = self[label];
  }

  const Profile& profile_;
  const ReportTicks& ticks_;
  const ReportOptions& options_;
  TickCounts counts_;
};

}  // namespace

TickCounts CountTicks(const Profile& profile, const ReportTicks& ticks,
                      const ReportOptions& options) {
  return TickCounter(profile, ticks, options).Count();
}

}  // namespace tickscope::internal
