#include "import/folded/folded_import.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/hash_map.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "formats/function_label.h"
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

class FoldedReader {
 public:
  explicit FoldedReader(const Origin& origin) : origin_(origin) {}

  void AddLine(std::string_view text) {
    ++line_;
    if (IsBlankOrComment(text)) return;
    auto line = ParseFoldedLine(text);
    if (!line) {
      origin_.NoteDamage(PlaceOfLine(0), "no count ends it, as in `outer;inner 12`",
                         "it was skipped");
      return;
    }
    // Fractions are carried from line to line, so that the total stays right.
    const double ticks = std::max(0.0, std::round(line->count + fraction_));
    fraction_ += line->count - ticks;
    if (ticks == 0) return;
    if ((all_ticks_ += ticks) > static_cast<double>(kMaxTicks))
      origin_.RefuseExcess(PlaceOfLine(0));
    const VmState state = TakeState(line->stack);
    const StackId stack = StackOf(line->stack);
    const auto [at, is_new] = sum_indexes_.try_emplace({stack, state}, sums_.size());
    if (is_new) sums_.push_back({stack, state});
    sums_[at->second].ticks += ticks;
  }

  std::string PlaceOfLine(uint64_t ahead) const { return fmt::format("line {}", line_ + ahead); }

  Profile Finish() && {
    origin_.Note("counts-only", "folded stacks hold only counts; times assume 1 ms for each");
    ThreadBuilder thread(builder_, origin_.name());
    for (const auto& [stack, state, ticks] : sums_) {
      if (!thread.AddWeighted({.stack = stack, .state = state}, ticks, ticks * kAssumedInterval))
        origin_.RefuseExcess(PlaceOfLine(0));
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
      if (++depth > kMaxStackDepth) origin_.RefuseDeepStack(PlaceOfLine(0));
      const std::string_view label = TakeUntil(text, ';');
      // Neighbouring lines share most frames, and comparing is cheaper than hashing.
      if (recent_.size() < depth) recent_.push_back(labels_.Intern(label));
      StringId& id = recent_[depth - 1];
      if (labels_[id] != label) id = labels_.Intern(label);
      stack = stacks.Intern(stack, FrameOf(id));
    } while (!text.empty());
    return stack;
  }

  FrameId FrameOf(StringId id) {
    if (frames_.size() <= Index(id)) frames_.Resize(labels_.size(), kNo<FrameId>);
    if (frames_[id] == kNo<FrameId>) frames_[id] = NewFrame(labels_[id]);
    return frames_[id];
  }

  FrameId NewFrame(std::string_view label) {
    // FlameGraph's scripts add a suffix to frames that are in the kernel, inlined or JIT-compiled.
    const bool is_kernel = label.ends_with("_[k]");
    const bool is_inlined = label.ends_with("_[i]");
    if (is_kernel || is_inlined || label.ends_with("_[j]")) label.remove_suffix(4);
    const LabelledFunction parsed = ParseFunctionLabel(label.empty() ? kUnknownName : label);
    const CodeId code = builder_.InternCode(is_kernel ? FunctionKind::kNative : parsed.kind,
                                            parsed.name, parsed.file, parsed.line, parsed.column);
    return builder_.InternFrame({.code = code, .is_inlined = is_inlined});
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
    const std::string_view text = TakeUntil(lines, '\n');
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
  std::string unfinished;
  bool ended_in_return = false;
  std::vector<char> block(size_t{1} << 18);
  while (const size_t count = input.Read(block.data(), block.size())) {
    std::string_view rest(block.data(), count);
    if (std::exchange(ended_in_return, rest.ends_with('\r'))) ConsumePrefix(rest, "\n");
    // A carriage return ends a line too, unless a line feed is there to do it.
    for (size_t at = 0; (at = rest.find('\r', at)) != std::string_view::npos; ++at) {
      if (!rest.substr(at + 1).starts_with('\n')) block[rest.data() - block.data() + at] = '\n';
    }
    for (size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;
         rest.remove_prefix(end + 1)) {
      reader.AddLine(unfinished.empty() ? rest.substr(0, end)
                                        : std::string_view{unfinished.append(rest, 0, end)});
      unfinished.clear();
    }
    unfinished += rest;
    input.RefuseToHold(unfinished.size());
    if (unfinished.size() > kMaxLineBytes) {
      origin.Refuse(reader.PlaceOfLine(1),
                    fmt::format("it is longer than {} MiB, the limit", kMaxLineBytes >> 20),
                    "remove the line");
    }
  }
  // The last line of a cut stream may have lost digits of its count, so it is dropped.
  if (!input.cut_short()) reader.AddLine(unfinished);
  return std::move(reader).Finish();
}

}  // namespace tickscope::internal
