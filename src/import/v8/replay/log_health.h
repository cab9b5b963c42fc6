#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/notes.h"
#include "base/table.h"
#include "import/import_options.h"

namespace tickscope::internal {

enum class Symptom : uint8_t {
  kDamagedLine,
  kCutLine,
  kUnfamiliar,  // A record, tier marker or VM state.
  kUnknownMove,
  kOverflow,
  kTimeRunsBackwards,
  kSecondProfiler,
  kSplicedLine,
};

// Collects what is wrong with one process's log, and reports the causes rather than each symptom. A
// missing head, or several writers to one file, explains much other damage, which then gets no note
// of its own.
class LogHealth {
 public:
  // In strict mode a damaged or cut line throws Error.
  LogHealth(std::string file, const ImportOptions& options)
      : file_(std::move(file)), options_(options) {}

  // `detail` names what was unfamiliar.
  void Observe(Symptom symptom, uint64_t line, std::string_view detail = {});

  // `no_ticks_advice` says why a log has no ticks. It is empty if the log has some, or if another
  // note explains their absence.
  void Report(bool has_head, std::string_view no_ticks_advice, Notes& notes) const;

 private:
  struct Tally {
    uint64_t count = 0;
    uint64_t first_line = 0;
    std::string detail;
  };
  const Tally& Of(Symptom symptom) const { return tallies_[Index(symptom)]; }

  std::string file_;
  const ImportOptions& options_;
  std::array<Tally, 8> tallies_;
};

}  // namespace tickscope::internal
