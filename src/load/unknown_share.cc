#include "load/unknown_share.h"

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

enum class UnknownCause : uint8_t {
  kNoLibraries,
  kEngineUnlisted,
  kLateLibrary,
  kCopiedBuiltins,
  kUnloggedCode,
  kOutsideEngine,
  kNoSymbols,
  kNotNamed,
  kMerged,
};

constexpr std::array<std::string_view, UnknownShare::kCauseCount> kCausesAndRemedies = {
    "the log lists no libraries, so native code cannot be placed; its JavaScript callers are still "
    "right, and `node --cpu-prof` names the native functions that they call",

    "V8's own code lies outside the libraries that the log lists, so their ranges are wrong or "
    "incomplete; its JavaScript callers are still right, and `node --cpu-prof` needs no ranges",

    "it is probably a native addon or a library that one uses, since V8 lists only those loaded at "
    "its start; its JavaScript callers are still right, and on Linux `tickscope run` and "
    "`tickscope attach` can name such code",

    "V8 9.1 to 11 may run its builtins from a copy that the log does not mention; record with "
    "`node --no-short-builtin-calls`",

    "it is probably code that was compiled while another CPU profiler kept V8's log shut, or an "
    "addon's; record without that profiler, or on Linux with `tickscope attach`",

    "the engine's sampler names only the code that it runs, so this is probably native code; its "
    "callers are still right, and a system profiler such as perf can name it",

    "the profile has only the library for it, so the binary lacked symbols where the profile was "
    "made; install its debug symbols there, and make the profile again",

    "the profiler that recorded it had no name for the code, as is usual for compiled JavaScript "
    "under a system profiler and for binaries without symbols; give Node --perf-basic-prof for "
    "perf, or record with `tickscope run`",

    "it had no name in the profiles that were merged; read one of those to learn why",
};

// What a frame lacks.
enum class Nameless : uint8_t { kNo, kFunction, kLibraryToo };

// An "(unreadable)" frame is left out, because the importer of sample files has a note for it.
Table<FrameId, Nameless> FindNamelessFrames(const Profile& profile) {
  return ByFrame(profile, [&](const Code& code) {
    const Function& function = profile.functions[code.function];
    if (function.kind == FunctionKind::kLibrary) return Nameless::kFunction;
    return function.kind == FunctionKind::kUnknown &&
                   profile.strings[function.name] != kUnreadableName
               ? Nameless::kLibraryToo
               : Nameless::kNo;
  });
}

UnknownCause CauseInV8Log(const Thread& thread, const Sample& sample, bool lists_libraries) {
  using enum UnknownCause;
  if (!lists_libraries) return kNoLibraries;
  if (sample.state == VmState::kExternal || sample.in_callback) return kLateLibrary;
  if (sample.state != VmState::kJs) return kEngineUnlisted;
  return thread.v8_version >= 901 && thread.v8_version < 1200 ? kCopiedBuiltins : kUnloggedCode;
}

// Returns nothing if the sample needs no note from here.
std::optional<UnknownCause> CauseOfNameless(Nameless lack, const Thread& thread,
                                            const Sample& sample, bool lists_libraries) {
  if (lack != Nameless::kNo && thread.merged) return UnknownCause::kMerged;
  const bool is_v8_log = thread.sampler == SamplerKind::kV8 && !thread.is_attached;
  if (lack == Nameless::kLibraryToo) {
    if (is_v8_log) return CauseInV8Log(thread, sample, lists_libraries);
    return thread.sampler == SamplerKind::kOther && thread.engine.empty()
               ? UnknownCause::kNotNamed
               : UnknownCause::kOutsideEngine;
  }
  // Where tickscope looks for the symbols itself, it says which binaries it could not use.
  if (lack == Nameless::kNo || is_v8_log || thread.is_attached) return std::nullopt;
  return UnknownCause::kNoSymbols;
}

bool ExplainsUnknownCode(const Note& note) {
  return note.kind == "head-missing" || note.kind == "several-isolates" ||
         note.kind == "no-symbols";
}

}  // namespace

void UnknownShare::Add(const Profile& part, const Notes& notes) {
  is_time_ = part.measure.is_time();
  const bool is_explained = AnyOf(notes.all(), ExplainsUnknownCode);
  const Table<FrameId, Nameless> nameless = FindNamelessFrames(part);
  const bool lists_libraries = AnyOf(part.functions, [](const Function& function) {
    return function.kind == FunctionKind::kLibrary || function.kind == FunctionKind::kNative;
  });
  for (const Thread& thread : part.threads) {
    std::array<double, kCauseCount> amounts{};
    for (const Sample& sample : thread.samples) {
      part.PrefetchStackAfter(thread, sample);
      if (!IsBusy(sample.state) || sample.stack == StackTree::kRoot) continue;
      total_ += static_cast<double>(sample.amount);
      const Nameless lack = nameless[part.stacks.label(sample.stack)];
      const auto cause = CauseOfNameless(lack, thread, sample, lists_libraries);
      if (!cause || is_explained) continue;
      amounts[Index(*cause)] += static_cast<double>(sample.amount);
      by_cause_[Index(*cause)].ticks += sample.ticks;
    }
    for (size_t cause = 0; cause < kCauseCount; ++cause) {
      Tally& tally = by_cause_[cause];
      tally.amount += amounts[cause];
      if (amounts[cause] <= tally.amount_of_input) continue;
      tally.amount_of_input = amounts[cause];
      tally.input = thread.input;
    }
  }
}

void UnknownShare::Report(Notes& notes) const {
  constexpr double kShareThatMatters = 0.03;
  constexpr uint64_t kFewestTicks = 5;  // In a short profile, a stray tick is a large share.
  double amount = 0;
  uint64_t ticks = 0;
  size_t main = 0;
  for (size_t cause = 0; cause < kCauseCount; ++cause) {
    amount += by_cause_[cause].amount;
    ticks += by_cause_[cause].ticks;
    if (by_cause_[cause].amount > by_cause_[main].amount) main = cause;
  }
  if (ticks < kFewestTicks || amount <= kShareThatMatters * total_) return;
  notes.Add("unknown-share",
            fmt::format("{:.0f}% of the {} is in unknown code: {}", 100 * amount / total_,
                        is_time_ ? "busy time" : "total", kCausesAndRemedies[main]),
            {by_cause_[main].input});
}

}  // namespace tickscope::internal
