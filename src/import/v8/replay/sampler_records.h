#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/notes.h"
#include "import/v8/code/code_tracker.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {

// Reads what the embedded sampler adds to V8's format. docs/sampler-log.md describes it.
class SamplerRecords {
 public:
  SamplerRecords(const std::string& file, Dialect& dialect, CodeTracker& code)
      : file_(file), dialect_(dialect), code_(code) {}

  // Each takes a record's fields and returns false if they are malformed. A header of a newer major
  // version throws Error. A wait for a stack widens the span of `thread`.
  bool ApplyHeader(std::string_view fields, uint64_t line);
  bool ApplyListing(std::string_view fields);
  bool ApplyLost(std::string_view fields);
  bool ApplyWaiting(std::string_view fields, ThreadBuilder& thread);

  // Whether the log ends while the sampler has long been waiting for a stack.
  bool EndsWaiting(Micros last_tick, Micros interval) const {
    return last_wait_ - last_tick > 10 * interval;
  }

  // If the log is the sampler's: names the engine, and gives code its listings and frames their
  // lines. Call it after DescribeCode().
  void Finish(Profile& profile, Thread& thread, Notes& notes) const;

 private:
  const std::string& file_;
  Dialect& dialect_;
  CodeTracker& code_;
  std::string engine_;
  uint64_t lost_ticks_ = 0;
  Micros last_wait_ = 0;  // The latest time at which the sampler was waiting for a stack.
};

// A tickscope-listing record without the operands, which quote the program's constants.
std::string ListingWithoutOperands(std::string_view record);

}  // namespace tickscope::internal
