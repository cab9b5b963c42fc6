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

// All deoptimisations with the same place, kind and reason. The strings live as long as the profile
// and the SourceReader.
struct DeoptSite {
  struct Occurrence {
    Micros time = 0;
    ThreadId thread{};
  };

  SourcePlace place;  // Its line is 0 if the log gives none.
  // The optimised function that the place was inlined into, if that was the same every time.
  std::optional<SourceFunction> inlined_into;
  std::string_view kind;  // As logged; empty before V8 5.9, as is the reason.
  std::string_view reason;
  std::vector<Occurrence> occurrences;  // Thread by thread, each in order of time.
  // The highest count on any one thread, since happening once in each of many workers is not a
  // repetition. Code objects that are discarded together because of one change count once.
  uint64_t repeats = 0;
  bool is_harmless = false;  // An exit for on-stack replacement, on the way to faster code.
  Weight own;                // The own time of the function that holds the place.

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

// Returns the sites that the view's filter selects: the most repeated first, then by own time, with
// harmless ones last.
std::vector<DeoptSite> FindDeopts(const View& view, SourceReader& sources,
                                  const TotalsByFunction& totals);

// Picks the repeat offenders for the summary. Sites in the runtime's functions are skipped if those
// have under 1% of the time.
std::vector<DeoptSite> RepeatedDeopts(const View& view, std::vector<DeoptSite> sites);

// What keeps the view's threads from saying what was deoptimised.
enum class MissingDeopts : uint8_t {
  kNothing,
  kLogDeoptFlag,  // There are no records, and no sign that --log-deopt was given.
  kDetails,       // Before V8 5.9, records have no place or reason.
  kEngine,        // Not a V8 log, or one of a version that needs timer events for them.
  kMerged,        // Merging has dropped them.
};
MissingDeopts WhatDeoptsLack(const View& view);

}  // namespace tickscope::internal
