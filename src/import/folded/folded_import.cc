#include "import/folded/folded_import.h"

#include <algorithm>
#include <cmath>

#include "base/hash_map.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "formats/function_label.h"
#include "import/common/perf_symbols.h"
#include "import/common/text_lines.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

struct FoldedLine {
  std::string_view stack;
  double count = 0;
};

std::optional<FoldedLine> ParseFoldedLine(std::string_view line) {
  line = Trim(line);
  const size_t space = line.find_last_not_of("0123456789.");
  if (space == std::string_view::npos || (line[space] != ' ' && line[space] != '\t'))
    return std::nullopt;
  const auto count = ParseNumber(line.substr(space + 1));
  if (!count || line.ends_with('.')) return std::nullopt;
  return FoldedLine{Trim(line.substr(0, space)), *count};
}

bool IsBlankOrComment(std::string_view line) {
  line = Trim(line);
  return line.empty() || line == "#" || line.starts_with("# ");
}

// FlameGraph's scripts add "_[k]", "_[i]" or "_[j]" to a frame that is in the kernel, inlined or
// compiled at run time.
struct MarkedLabel {
  explicit MarkedLabel(std::string_view label) : text(label) {
    if (text.ends_with("_[k]") || text.ends_with("_[i]") || text.ends_with("_[j]")) {
      mark = text[text.size() - 2];
      text.remove_suffix(4);
    }
    if (text.empty()) text = kUnknownName;
  }

  std::string_view text;
  char mark = '\0';
};

class FoldedReader {
 public:
  explicit FoldedReader(const Origin& origin) : origin_(origin) {}

  void AddLine(std::string_view text, uint64_t number) {
    line_ = number;
    if (IsBlankOrComment(text)) return;
    auto line = ParseFoldedLine(text);
    if (!line) {
      origin_.NoteDamage(PlaceOfLine(line_), "no count ends it, as in `outer;inner 12`",
                         "it was skipped");
      return;
    }
    // Fractions are carried from line to line, so that the total stays right.
    const double ticks = std::max(0.0, std::round(line->count + fraction_));
    fraction_ += line->count - ticks;
    if (ticks == 0) return;
    if ((all_ticks_ += ticks) > static_cast<double>(kMaxTicks))
      origin_.RefuseExcess(PlaceOfLine(line_));
    const VmState state = TakeState(line->stack);
    const StackId stack = StackOf(line->stack);
    const auto [at, is_new] = sum_indexes_.try_emplace({stack, state}, sums_.size());
    if (is_new) sums_.push_back({stack, state});
    sums_[at->second].ticks += ticks;
  }

  Profile Finish() && {
    origin_.Note("counts-only", "folded stacks hold only counts; times assume 1 ms for each");
    ThreadBuilder thread(builder_, origin_.name());
    const bool is_from_perf = DescribeFrames();
    StackStates states(builder_.profile());
    for (auto [stack, state, ticks] : sums_) {
      if (is_from_perf && state == VmState::kJs) state = states.Of(stack);
      if (!thread.AddWeighted({.stack = stack, .state = state}, ticks, ticks * kAssumedInterval))
        origin_.RefuseExcess(PlaceOfLine(line_));
    }
    std::move(thread).Finish({});
    return std::move(builder_).Finish();
  }

 private:
  // Lines have no times, so all those with the same stack and state become one sample. Files that
  // were concatenated repeat their stacks often.
  struct Sum {
    StackId stack;
    VmState state;
    double ticks = 0;
  };

  // Returns the VM state of a line. An outermost "(idle)", "(atomics-wait)" or "(logging)" above
  // other frames only gives the state, and is removed from `stack`.
  static VmState TakeState(std::string_view& stack) {
    if (ConsumePrefix(stack, "(idle);")) return VmState::kIdle;
    if (ConsumePrefix(stack, "(atomics-wait);")) return VmState::kAtomicsWait;
    if (ConsumePrefix(stack, "(logging);")) return VmState::kLogging;
    return StateOfMarker(stack.substr(stack.rfind(';') + 1)).value_or(VmState::kJs);
  }

  StackId StackOf(std::string_view text) {
    StackTree& stacks = builder_.profile().stacks;
    StackId stack = StackTree::kRoot;
    size_t depth = 0;
    do {
      if (++depth > kMaxStackDepth) origin_.RefuseDeepStack(PlaceOfLine(line_));
      const std::string_view label = TakeUntil(text, ';');
      // Neighbouring lines share most frames, and comparing is cheaper than hashing.
      if (recent_.size() < depth) recent_.push_back(labels_.Intern(label));
      StringId& id = recent_[depth - 1];
      if (labels_[id] != label) id = labels_.Intern(label);
      stack = stacks.Intern(stack, FrameOf(id));
    } while (!text.empty());
    return stack;
  }

  // Each label gets its frame at once, but what it means is known only at the end of the file.
  FrameId FrameOf(StringId id) {
    if (frames_.size() <= Index(id)) frames_.Resize(labels_.size(), kNo<FrameId>);
    if (frames_[id] == kNo<FrameId>) frames_[id] = builder_.profile().frames.Add({});
    return frames_[id];
  }

  // Returns whether the stacks came from perf.
  bool DescribeFrames() {
    bool is_from_perf = false;
    for (const StringId id : frames_.ids())
      is_from_perf = is_from_perf || ParseFunctionLabel(MarkedLabel(labels_[id]).text).is_from_perf;
    for (const StringId id : frames_.ids()) {
      if (frames_[id] == kNo<FrameId>) continue;
      const MarkedLabel label(labels_[id]);
      const LabelledFunction parsed = ParseFunctionLabel(label.text);
      const bool is_symbol =
          is_from_perf && parsed.may_be_symbol() && (parsed.is_from_perf || label.mark != 'j');
      const CodeId code =
          is_symbol ? InternSymbol(builder_, label.text, {})
                    : builder_.InternCode(label.mark == 'k' ? FunctionKind::kNative : parsed.kind,
                                          parsed.name, parsed.file, parsed.line, parsed.column);
      builder_.profile().frames[frames_[id]] = {.code = code, .is_inlined = label.mark == 'i'};
    }
    return is_from_perf;
  }

  const Origin& origin_;
  ProfileBuilder builder_;
  std::vector<Sum> sums_;  // In order of first mention.
  HashMap<std::tuple<StackId, VmState>, size_t> sum_indexes_;
  double all_ticks_ = 0;
  StringPool labels_;
  Table<StringId, FrameId> frames_;
  std::vector<StringId> recent_;  // The label last seen at each depth.
  uint64_t line_ = 0;
  double fraction_ = 0;
};

}  // namespace

bool EndsInCount(std::string_view line) { return ParseFoldedLine(line).has_value(); }

bool LooksFolded(std::string_view lines, std::string_view name) {
  if (Contains(lines, {"\0", 1})) return false;
  size_t sound = 0;
  size_t damaged = 0;
  size_t like_stacks = 0;  // Prose and tables can end in numbers too.
  size_t single_words = 0;
  while (!lines.empty()) {
    const std::string_view text = TakeLine(lines);
    if (IsBlankOrComment(text)) continue;
    const auto line = ParseFoldedLine(text);
    if (!line || line->stack.ends_with(',') || line->stack.ends_with(';')) {
      ++damaged;
      continue;
    }
    ++sound;
    const std::string_view stack = line->stack;
    const size_t semicolon = stack.find(';');
    const LabelledFunction leaf = ParseFunctionLabel(stack.substr(stack.rfind(';') + 1));
    if ((semicolon != std::string_view::npos && stack[semicolon + 1] != ' ') || leaf.states_kind ||
        leaf.line != 0 || leaf.kind != FunctionKind::kJs) {
      ++like_stacks;
    } else if (stack.find_first_of(" \t,") == std::string_view::npos && !ParseNumber(stack)) {
      ++single_words;
    }
  }
  if (sound == 0) return false;
  if (Contains(name, ".folded") || Contains(name, ".collapsed")) return true;
  return like_stacks > 0 ? sound >= damaged : damaged == 0 && single_words == sound;
}

Profile ImportFolded(Input& input, const Origin& origin) {
  FoldedReader reader(origin);
  ForEachLine(input, origin,
              [&](std::string_view line, uint64_t number) { reader.AddLine(line, number); });
  return std::move(reader).Finish();
}

}  // namespace tickscope::internal
