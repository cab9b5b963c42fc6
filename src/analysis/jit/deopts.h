#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "source/source_reader.h"
#include "view/sum.h"
#include "view/view.h"

namespace tickscope::internal {

// The deoptimisations that have one place, kind and reason. Strings last as long as the view.
struct DeoptSite {
  struct Occurrence {
    Micros time = 0;
    ThreadId thread{};
  };

  SourcePlace place;  // Its line is 0 if the log gives none.
  std::optional<SourceFunction>
      inlined_into;       // The optimised function, if always the same other one.
  std::string_view kind;  // As logged; empty before V8 5.9, as is the reason.
  std::string_view reason;
  std::vector<Occurrence> occurrences;  // Thread by thread, each in order of time.
  // The most on one thread: once in each of many workers is no repetition. Code that is discarded
  // together because of one change counts once.
  uint64_t repeats = 0;
  bool is_harmless = false;  // An exit for on-stack replacement, on the way to faster code.
  Weight own;                // Of the function.

  bool is_repeat_offender() const { return !is_harmless && repeats > 1; }
  // Below this share of own time the summary leaves the site out: users cannot change the runtime.
  double smallest_share() const { return place.function.category == Category::kRuntime ? 0.01 : 0; }
};

// What tells sites apart. Sites that rank equally are listed in this order.
inline auto IdentityOfSite(const DeoptSite& site) {
  const SourcePlace& place = site.place;
  return std::tuple(place.file, place.line, place.column, place.function.name, site.kind,
                    site.reason);
}

// Whether the occurrence at `index` counts as a repeat of the one before it.
bool IsRepeat(const DeoptSite& site, size_t index);

// What the view's filter selects. Most repeated first, then by own time; harmless ones last.
std::vector<DeoptSite> FindDeopts(const View& view, SourceReader& sources,
                                  const TotalsByFunction& totals);

// The first three repeat offenders at most, without those in the runtime that cost no time.
std::vector<DeoptSite> RepeatedDeopts(const View& view, std::vector<DeoptSite> sites,
                                      size_t row_count);

// Why the view's threads cannot say what was deoptimised.
enum class MissingDeopts : uint8_t {
  kNothing,
  kLogDeoptFlag,  // No record, and no sign that the flag was given.
  kDetails,       // Before V8 5.9, records have no place or reason.
  kEngine,        // Not a V8 log, or one of a version that needs timer events for them.
};
MissingDeopts WhatDeoptsLack(const View& view);

}  // namespace tickscope::internal
