#include "import/perf_script/perf_script_import.h"

#include "base/hash_map.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "import/common/perf_symbols.h"
#include "import/common/text_lines.h"
#include "import/perf_script/perf_events.h"

namespace tickscope::internal {
namespace {

// perf starts a frame with a tab, which an editor may have turned into spaces. It indents a heading
// too if the samples have no stacks, and a command such as "cc" looks like an address.
std::optional<PerfFrameLine> FrameOnLine(std::string_view line) {
  if (line.starts_with('\t')) return ParsePerfFrame(line);
  if (!line.starts_with(' ')) return std::nullopt;
  const std::optional<PerfHeading> heading = ParsePerfHeading(line);
  return heading && heading->time ? std::nullopt : ParsePerfFrame(line);
}

class PerfScriptReader {
 public:
  explicit PerfScriptReader(const Origin& origin) : origin_(origin) {}

  void AddLine(std::string_view line, uint64_t number) {
    if (Trim(line).empty()) return EndSample();
    if (line.starts_with('#')) return ReadComment(line);
    if (const auto frame = FrameOnLine(line); frame && !heading_line_.empty()) {
      if (frames_.size() == kMaxStackDepth) origin_.RefuseDeepStack(PlaceOfLine(number));
      return frames_.push_back(FrameOf(*frame));
    }
    const std::optional<PerfHeading> heading = ParsePerfHeading(line);
    // With the field srcline, a frame is followed by its place in the C++ source.
    if (!frames_.empty() && line.starts_with(' ') && !(heading && heading->time)) return;
    EndSample();
    if (!heading || line.starts_with('\t') ||
        (!heading->time && !heading->thread_id && has_had_id_)) {
      origin_.NoteDamage(PlaceOfLine(number),
                         "it is neither a sample's heading nor one of its frames",
                         "it was skipped");
    } else if (!Contains(line, " PERF_RECORD_")) {
      heading_line_ = line;
      has_had_id_ |= heading->time || heading->thread_id;
    }
  }

  // A sample that was cut short has lost its outer frames, and is dropped.
  Profile Finish(bool is_cut_short) && {
    if (!is_cut_short) EndSample();
    events_.AddThreads();
    NoteInterpretedFunctions();
    return std::move(builder_).Finish();
  }

 private:
  // "# event : name = cycles, ... { sample_period, sample_freq } = 999, ... freq = 1"
  void ReadComment(std::string_view line) {
    constexpr std::string_view kRate = "sample_freq } = ";
    const size_t at = line.find(kRate);
    if (at == std::string_view::npos || !Contains(line, " freq = 1")) return;
    line.remove_prefix(at + kRate.size());
    if (const auto rate = ParseInteger(TakeUntil(line, ','))) events_.SetFrequency(*rate);
  }

  FrameId FrameOf(const PerfFrameLine& line) {
    const auto [at, is_new] = known_.try_emplace(
        {texts_.Intern(line.symbol), texts_.Intern(line.library), line.is_inlined});
    if (is_new) {
      at.value() = builder_.InternFrame({.code = InternSymbol(builder_, line.symbol, line.library),
                                         .is_inlined = line.is_inlined});
    }
    return at->second;
  }

  void EndSample() {
    if (const std::optional<PerfHeading> heading = ParsePerfHeading(heading_line_)) {
      if (const auto only = ParsePerfFrame(heading->rest); only && frames_.empty())
        frames_.push_back(FrameOf(*only));
      StackId stack = frames_.empty() ? builder_.UnknownStack() : StackTree::kRoot;
      // The kernel follows this many frames of user code unless it is told otherwise.
      constexpr size_t kUsualDepthLimit = 127;
      if (frames_.size() == kUsualDepthLimit) stack = builder_.TruncatedRoot();
      for (size_t i = frames_.size(); i-- > 0;)
        stack = builder_.profile().stacks.Intern(stack, frames_[i]);
      events_.Add(*heading, stack, states_.Of(stack));
    }
    heading_line_.clear();
    frames_.clear();
  }

  // Unless Node was told otherwise, all interpreted functions share one frame, which is the
  // interpreter's. Their time would seem to be their callers'.
  void NoteInterpretedFunctions() {
    constexpr uint64_t kLeastPercent = 3;
    const Profile& profile = builder_.profile();
    const auto is_hidden = profile.stacks.Inherit<char>([&](char above, StackId stack) -> char {
      const Function& function = profile.FunctionOf(stack);
      if (IsScripted(function.kind)) return 0;
      return above != 0 || profile.strings[function.name] == "InterpreterEntryTrampoline";
    });
    uint64_t hidden = 0;
    uint64_t all = 0;
    for (const Thread& thread : profile.threads) {
      all += thread.samples.size();
      for (const Sample& sample : thread.samples) hidden += is_hidden[sample.stack] != 0 ? 1 : 0;
    }
    if (hidden == 0 || 100 * hidden < kLeastPercent * all) return;
    origin_.Note(
        "interpreted-frames",
        std::to_string(100 * hidden / all) +
            "% of the samples are in interpreted functions, which perf cannot name, so their "
            "callers get that time; run Node with --perf-basic-prof "
            "--interpreted-frames-native-stack");
  }

  const Origin& origin_;
  ProfileBuilder builder_;
  StackStates states_{builder_.profile()};
  PerfEvents events_{builder_, origin_};
  StringPool texts_;
  HashMap<std::tuple<StringId, StringId, bool>, FrameId> known_;
  bool has_had_id_ = false;   // An earlier heading had a time or an id, so all must have.
  std::string heading_line_;  // That of the open sample, or empty.
  std::vector<FrameId> frames_;
};

}  // namespace

bool LooksLikePerfScript(std::string_view lines, std::string_view /*name*/) {
  size_t samples = 0;
  size_t sound = 0;
  size_t foreign = 0;
  bool follows_heading = false;
  while (!lines.empty()) {
    const std::string_view line = TakeLine(lines);
    if (Trim(line).empty() || line.starts_with('#')) continue;
    const std::optional<PerfFrameLine> frame = FrameOnLine(line);
    const std::optional<PerfHeading> heading = frame ? std::nullopt : ParsePerfHeading(line);
    // Lines of other logs can look like headings, so a frame must go with one.
    const auto own_frame = heading && heading->time ? ParsePerfFrame(heading->rest) : std::nullopt;
    if ((follows_heading && frame && (line.starts_with('\t') || !frame->library.empty())) ||
        (own_frame && !own_frame->library.empty()))
      ++samples;
    follows_heading = heading.has_value();
    ++(frame || heading ? sound : foreign);
  }
  return samples > 0 && 2 * sound >= foreign;
}

Profile ImportPerfScript(Input& input, const Origin& origin) {
  PerfScriptReader reader(origin);
  ForEachLine(input, origin,
              [&](std::string_view line, uint64_t number) { reader.AddLine(line, number); });
  return std::move(reader).Finish(input.cut_short());
}

}  // namespace tickscope::internal
