#include "import/v8/replay/log_health.h"

#include <fmt/core.h>

#include "base/error.h"

namespace tickscope::internal {

void LogHealth::Observe(Symptom symptom, uint64_t line, std::string_view detail) {
  if (options_.strict && (symptom == Symptom::kDamagedLine || symptom == Symptom::kCutLine)) {
    throw Error("{}:{}: {}; without --strict it is skipped", file_, line,
                symptom == Symptom::kCutLine ? "the last line is cut short" : "damaged record");
  }
  Tally& tally = tallies_[Index(symptom)];
  if (tally.count++ > 0) return;
  tally.first_line = line;
  tally.detail = detail;
}

void LogHealth::Report(bool has_head, std::string_view no_ticks_advice, Notes& notes) const {
  const auto add = [&](Symptom symptom, std::string_view kind, std::string_view text) {
    if (const Tally& tally = Of(symptom); tally.count > 0)
      notes.Add(kind, text, {file_, tally.first_line}, tally.count);
  };
  // One isolate's ticks are written in order, by one thread.
  const bool several_writers =
      Of(Symptom::kTimeRunsBackwards).count > 1 || Of(Symptom::kSecondProfiler).count > 0 ||
      (Of(Symptom::kTimeRunsBackwards).count > 0 && Of(Symptom::kSplicedLine).count > 0);
  if (several_writers) {
    const uint64_t damaged = Of(Symptom::kDamagedLine).count;
    notes.Add(
        "several-isolates",
        fmt::format("several isolates wrote to this one file and overwrote each other ({} damaged "
                    "lines skipped), so "
                    "attribution is unreliable; record without --no-logfile-per-isolate",
                    damaged),
        {file_, Of(damaged > 0 ? Symptom::kDamagedLine : Symptom::kTimeRunsBackwards).first_line});
  } else {
    if (!has_head) {
      notes.Add("head-missing",
                "the head of the log is missing, so code and libraries that it named show as "
                "unknown; use the whole log if you have it",
                {file_});
    }
    add(Symptom::kDamagedLine, "damaged-record", "skipped a damaged record");
    add(Symptom::kUnfamiliar, "unfamiliar-record",
        fmt::format("unknown {}, perhaps from a newer V8; the rest is read as usual",
                    Of(Symptom::kUnfamiliar).detail));
    if (has_head)
      add(Symptom::kUnknownMove, "unknown-move",
          "ignored a move or deletion of code that the log never created");
  }
  if (!options_.end_is_explained) {
    add(Symptom::kCutLine, "cut-line",
        "the last line is cut short and was dropped; the process was killed or is still running, "
        "the disk was full, or the copy is truncated");
  }
  add(Symptom::kOverflow, "overflow",
      "a tick is marked overflow: V8's queue was full and samples near it were lost, as happens "
      "while V8 logs a large script; if it is frequent, sample less often");
  if (!no_ticks_advice.empty() && !options_.end_is_explained)
    notes.Add("no-ticks", fmt::format("no ticks: {}", no_ticks_advice), {file_});
}

}  // namespace tickscope::internal
