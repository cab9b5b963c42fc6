#include "text/report/tick_counts.h"

#include <fmt/core.h>

#include <tuple>

#include "base/hash_map.h"
#include "base/strings.h"

namespace tickscope::internal {
namespace {

bool MentionsIc(std::string_view text) {
  return Contains(text, "CallIC") || Contains(text, "LoadIC") || Contains(text, "StoreIC");
}

// V8's tool searches the whole label, and so also hides a function named myLoadIC.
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
        entries_(profile.code.size()),
        is_labelled_(profile.stacks.size()) {
    is_labelled_[StackTree::kRoot] = true;
  }

  TickCounts Count() && {
    for (const ReportTicks::Kept& tick : ticks_.kept) {
      LabelInOrderOfLookup(tick);
      CountCallers(tick);
      CountEntryPoint(tick);
    }
    return std::move(counts_);
  }

 private:
  struct Entry {
    LabelId label = kNo<LabelId>;
    ReportSection section = ReportSection::kUnknown;
    bool is_hidden = false;
  };

  CodeId CodeAt(StackId stack) const { return profile_.frames[profile_.stacks.label(stack)].code; }

  // Equal names are numbered " {1}", " {2}" in the order in which V8's tool first looks them up.
  void LabelInOrderOfLookup(const ReportTicks::Kept& tick) {
    if (tick.sample->stack_top != kNo<CodeId>) Label(tick.sample->stack_top);
    for (StackId stack = tick.stack; !is_labelled_[stack]; stack = profile_.stacks.parent(stack)) {
      is_labelled_[stack] = true;
      if (entries_[CodeAt(stack)].label == kNo<LabelId>) Label(CodeAt(stack));
    }
  }

  void Label(CodeId id) {
    if (entries_[id].label != kNo<LabelId>) return;
    const Code& code = profile_.code[id];
    std::string text = LabelOf(profile_, code);
    if (code.label.type != StringId::kEmpty && code.label.sfi == kNo<SfiId>) {
      if (const uint32_t earlier = name_uses_[code.label.name]++; earlier > 0)
        text += fmt::format(" {{{}}}", earlier);
    }
    const ReportSection section = SectionOf(profile_, code);
    auto [at, is_new] = by_text_.try_emplace({text, section});
    if (is_new) at.value() = counts_.labels.Add({std::move(text), section, code.function});
    entries_[id] = {at->second, section,
                    ticks_.is_hidden[code.function] ||
                        (section == ReportSection::kJavaScript && IsFolded(code))};
  }

  bool IsFolded(const Code& code) const {
    const std::string_view type = TypeOf(profile_, code);
    return (!options_.separate_ic && IsIc(type, NameOf(profile_, code))) ||
           (!options_.separate_bytecodes && type == "BytecodeHandler") ||
           (!options_.separate_builtins && type == "Builtin") ||
           (!options_.separate_stubs && type == "Stub");
  }

  void CountCallers(const ReportTicks::Kept& tick) {
    const uint32_t weight = tick.sample->ticks;
    CallerNodeId node = CallerTree::kRoot;
    size_t depth = 0;
    for (StackId stack = tick.stack; stack != StackTree::kRoot && depth <= options_.call_graph_size;
         stack = profile_.stacks.parent(stack)) {
      const Entry& entry = entries_[CodeAt(stack)];
      if (entry.section >= ReportSection::kUnknown) {
        if (stack != tick.stack) continue;
        counts_.unaccounted += weight;
      } else if (entry.is_hidden) {
        continue;
      }
      if (depth++ == 0) counts_.labels[entry.label].self += weight;
      node = counts_.callers.Intern(node, entry.label);
      counts_.caller_ticks.Resize(counts_.callers.size());
      counts_.caller_ticks[node] += weight;
    }
  }

  // The outermost symbol of the run of native frames at the top, if something else called it.
  void CountEntryPoint(const ReportTicks::Kept& tick) {
    const ReportSection leaf = entries_[CodeAt(tick.stack)].section;
    if (leaf != ReportSection::kCpp && leaf != ReportSection::kLibrary) return;
    LabelId last_symbol = kNo<LabelId>;
    for (StackId stack = tick.stack; stack != StackTree::kRoot;
         stack = profile_.stacks.parent(stack)) {
      const Entry& entry = entries_[CodeAt(stack)];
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
  Table<CodeId, Entry> entries_;
  Table<StackId, bool> is_labelled_;
  HashMap<StringId, uint32_t> name_uses_;
  HashMap<std::tuple<std::string, ReportSection>, LabelId> by_text_;
};

}  // namespace

TickCounts CountTicks(const Profile& profile, const ReportTicks& ticks,
                      const ReportOptions& options) {
  return TickCounter(profile, ticks, options).Count();
}

}  // namespace tickscope::internal
