#pragma once

#include <cstdint>
#include <string_view>

// The kinds of record in a V8 log.

namespace tickscope::internal {

enum class RecordKind : uint8_t {
  kTick,
  kCodeCreation,
  kCodeMove,
  kCodeDelete,
  kCodeSourceInfo,
  kCodeDisassemble,
  kCodeDeopt,
  kSfiMove,
  kFunctionCreation,
  kFunctionMove,
  kFunctionDelete,
  kCodeAllocate,
  kRegionBegin,
  kRegionEnd,
  kScript,
  kScriptSource,
  kScriptDetails,
  kSharedLibrary,
  kVersion,
  kProfiler,
  kNew,
  kTimerStart,
  kTimerEnd,
  kTimerSpan,
  kCurrentTime,
  kRuntimeTimer,
  kIc,
  kInterval,  // Written by `rewrite`, so that a part of a log weighs its ticks as the whole did.
  kWeight,    // The same, for the next tick alone.
  kSampler,   // These four are the embedded sampler's: docs/sampler-log.md.
  kListing,
  kLost,
  kWaiting,
  kIgnored,         // Known, and of no use to a profile.
  kIgnoredButKept,  // The same, but V8's own tools read it, so `rewrite` never drops it.
  kUnfamiliar,      // Shaped like a record, with a name that is not known.
  kDamaged,
  kCutShort,  // The last line, if no newline ends it.
};

struct Record {
  std::string_view text;  // Without its line end. A function's name can make it span lines.
  uint32_t line = 0;      // Lines before it in its chunk.
  RecordKind kind = RecordKind::kDamaged;

  std::string_view name() const { return text.substr(0, text.find(',')); }
  std::string_view fields() const { return text.substr(std::min(text.size(), name().size() + 1)); }
};

// Classifies a line by the record's name alone. Its fields may still be malformed.
RecordKind KindOfRecord(std::string_view line);

}  // namespace tickscope::internal
