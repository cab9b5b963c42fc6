#include "import/samples/exact_stacks.h"

#include <algorithm>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

constexpr size_t kUnpaired = SIZE_MAX;

// For each of the log's ticks, the index of the snapshot that was taken in the same signal. Both
// have the same instruction. Their times differ, since V8 reads the clock only when it writes a
// tick, and either side may have missed some. So of the snapshots with that instruction, a tick
// takes the one after its predecessor's, or else the nearest in time.
std::vector<size_t> PairTicks(std::span<const Sample> logged, std::span<const uint64_t> addresses,
                              std::span<const StoredTick> snapshots) {
  constexpr Micros kFarthest = 30'000;
  constexpr size_t kMostBlankTicks = 8;
  constexpr size_t kMostCandidates = 4096;
  std::vector<size_t> pairs(logged.size(), kUnpaired);
  std::vector<bool> is_taken(snapshots.size());
  size_t next = kUnpaired;
  for (size_t i = 0; i < logged.size(); ++i) {
    const auto distance = [&](size_t at) { return std::abs(snapshots[at].time - logged[i].time); };
    const auto is_free = [&](size_t at) {
      return at < snapshots.size() && !is_taken[at] && distance(at) <= kFarthest;
    };
    size_t best = kUnpaired;
    // V8 logs no instruction if it caught a function building its frame. The next tick that has one
    // then shows whether the two sides are still in step.
    size_t ahead = 0;
    while (ahead < kMostBlankTicks && i + ahead + 1 < logged.size() && addresses[i + ahead] == 0)
      ++ahead;
    if (is_free(next) && is_free(next + ahead) &&
        snapshots[next + ahead].address == addresses[i + ahead]) {
      best = next;
    } else {
      const size_t first = std::partition_point(snapshots.begin(), snapshots.end(),
                                                [&](const StoredTick& tick) {
                                                  return tick.time < logged[i].time - kFarthest;
                                                }) -
                           snapshots.begin();
      for (size_t at = first;
           at < std::min(snapshots.size(), first + kMostCandidates) && distance(at) <= kFarthest;
           ++at) {
        if (is_free(at) && snapshots[at].address == addresses[i] &&
            (best == kUnpaired || distance(at) < distance(best)))
          best = at;
      }
    }
    pairs[i] = best;
    if (best != kUnpaired) is_taken[best] = true;
    next = best == kUnpaired ? kUnpaired : best + 1;
  }
  return pairs;
}

// What a stack holds, as bits.
enum Content : uint8_t { kScript = 1, kWasm = 2, kUnreadable = 4, kTruncated = 8 };

Table<StackId, uint8_t> ContentsOfStacks(const Profile& profile) {
  return profile.stacks.Inherit<uint8_t>([&](uint8_t outer, StackId stack) {
    switch (profile.FunctionOf(stack).kind) {
      case FunctionKind::kJs:
        return outer | kScript;
      case FunctionKind::kWasm:
        return outer | kScript | kWasm;
      case FunctionKind::kUnknown:
        return outer | kUnreadable;
      case FunctionKind::kMarker:
        return outer | kTruncated;
      default:
        return int{outer};
    }
  });
}

// Copies stacks from the sample file's profile into the log's.
class StackCopier {
 public:
  StackCopier(const Profile& from, ProfileBuilder& to)
      : from_(from),
        to_(to),
        frames_(from.frames.size(), kNo<FrameId>),
        scripted_(from.stacks.size(), kNo<StackId>) {
    HashMap<int64_t, ScriptId> logged;
    for (const ScriptId id : to.profile().scripts.ids())
      logged[to.profile().scripts[id].logged_id] = id;
    for (const Script& script : from.scripts) {
      auto [at, is_new] = logged.try_emplace(script.logged_id);
      if (is_new)
        at.value() = to.profile().scripts.Add(
            {.url = to.Intern(from.strings[script.url]), .logged_id = script.logged_id});
      Script& row = to.profile().scripts[at->second];
      row.line_offset = script.line_offset;
      row.column_offset = script.column_offset;
      scripts_.Add(at->second);
    }
    scripted_[StackTree::kRoot] = StackTree::kRoot;
  }

  // As in the log, the native callers of scripts are left out.
  StackId Copy(StackId stack) {
    const StackId scripted = ScriptedPart(from_, stack);
    StackId copy = CopyScripted(scripted);
    for (; stack != scripted; stack = from_.stacks.parent(stack)) pending_.push_back(stack);
    for (; !pending_.empty(); pending_.pop_back())
      copy = to_.profile().stacks.Intern(copy, CopyFrame(from_.stacks.label(pending_.back())));
    return copy;
  }

  FrameId CopyFrame(FrameId id) {
    if (frames_[id] != kNo<FrameId>) return frames_[id];
    Frame frame = from_.frames[id];
    const Code& code = from_.code[frame.code];
    const Function& function = from_.functions[code.function];
    const ScriptId script = code.script == kNo<ScriptId> ? code.script : scripts_[code.script];
    frame.code = to_.InternCode(
        to_.InternFunction(function.kind, from_.strings[function.name],
                           from_.strings[function.file], function.line, function.column),
        code.tier, script);
    return frames_[id] = to_.InternFrame(frame);
  }

 private:
  StackId CopyScripted(StackId stack) {
    for (; scripted_[stack] == kNo<StackId>; stack = from_.stacks.parent(stack))
      pending_.push_back(stack);
    StackId copy = scripted_[stack];
    for (; !pending_.empty(); pending_.pop_back()) {
      const FunctionKind kind = from_.FunctionOf(pending_.back()).kind;
      if (kind != FunctionKind::kNative && kind != FunctionKind::kLibrary)
        copy = to_.profile().stacks.Intern(copy, CopyFrame(from_.stacks.label(pending_.back())));
      scripted_[pending_.back()] = copy;
    }
    return copy;
  }

  const Profile& from_;
  ProfileBuilder& to_;
  Table<ScriptId, ScriptId> scripts_;
  Table<FrameId, FrameId> frames_;
  Table<StackId, StackId> scripted_;
  std::vector<StackId> pending_;
};

// The log knows WebAssembly's tiers, and reaches further into a deep stack.
bool IsLogBetter(uint8_t logged, uint8_t exact) {
  return ((logged | exact) & kWasm) != 0 || (exact & kUnreadable) != 0 ||
         (exact & ~logged & kTruncated) != 0 || (logged & ~exact & kScript) != 0;
}

}  // namespace

ExactStacks::ExactStacks(std::string_view text, const std::string& path, Notes& notes) {
  ProfileBuilder builder;
  if (std::optional<SampleFile> file = ParseSampleFile(text, path, builder, notes)) {
    ticks_ = std::move(file->all.ticks);
    zero_ = file->header.zero;
  } else {
    notes.Add("damaged-exact-stacks",
              "its first line does not describe a thread, as one JSON object; the log's own stacks "
              "are used, in which warm code has no lines",
              {path});
  }
  std::erase_if(ticks_, [](const StoredTick& tick) { return tick.stack == StackTree::kRoot; });
  SortBy(ticks_, &StoredTick::time);
  profile_ = std::move(builder).Finish();
  for (const Script& script : profile_.scripts) {
    if (script.url != StringId::kEmpty)
      script_urls_[script.logged_id] = profile_.strings[script.url];
  }
}

std::vector<std::optional<Micros>> ExactStacks::Apply(std::span<const uint64_t> addresses,
                                                      Profile& log) const {
  if (log.threads.size() != 1 || log.threads[ThreadId{0}].samples.size() != addresses.size())
    return {};
  const Table<StackId, uint8_t> logged_contents = ContentsOfStacks(log);
  const Table<StackId, uint8_t> exact_contents = ContentsOfStacks(profile_);
  ProfileBuilder builder(std::move(log));
  Profile& joined = builder.profile();
  StackCopier copier(profile_, builder);
  std::vector<Sample>& samples = joined.threads[ThreadId{0}].samples;
  const std::vector<size_t> pairs = PairTicks(samples, addresses, ticks_);
  std::vector<std::optional<Micros>> times(zero_ ? samples.size() : 0);
  for (size_t i = 0; i < samples.size(); ++i) {
    Sample& sample = samples[i];
    if (pairs[i] == kUnpaired || sample.state == VmState::kIdle) continue;
    const StoredTick& exact = ticks_[pairs[i]];
    if (zero_) times[i] = *zero_ + exact.time;
    if (exact.state == VmState::kLogging && IsBusy(sample.state)) sample.state = VmState::kLogging;
    const StackId logged = sample.stack;
    const FunctionKind logged_kind = joined.FunctionOf(logged).kind;
    const FunctionKind exact_kind = profile_.FunctionOf(exact.stack).kind;
    const bool is_outside_scripts =
        (exact_contents[exact.stack] & kScript) == 0 && sample.state != VmState::kGc;
    if (is_outside_scripts || IsLogBetter(logged_contents[logged], exact_contents[exact.stack])) {
      // The log does not name the code in a library that was loaded after the start.
      if (logged_kind == FunctionKind::kUnknown &&
          (exact_kind == FunctionKind::kNative || exact_kind == FunctionKind::kLibrary))
        sample.stack = joined.stacks.Intern(joined.stacks.parent(logged),
                                            copier.CopyFrame(profile_.stacks.label(exact.stack)));
      continue;
    }
    sample.stack = copier.Copy(exact.stack);
    // The log always has a regular expression's pattern, and its reader may have found debug
    // symbols.
    if ((logged_kind == FunctionKind::kRegExp && exact_kind == logged_kind) ||
        (logged_kind == FunctionKind::kNative && exact_kind == FunctionKind::kLibrary))
      sample.stack =
          joined.stacks.Intern(joined.stacks.parent(sample.stack), joined.stacks.label(logged));
  }
  log = std::move(builder).Finish();
  return times;
}

}  // namespace tickscope::internal
