#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "import/v8/scan/pipeline.h"
#include "model/measure.h"
#include "model/profile.h"
#include "model/time_range.h"
#include "symbols/symbol_source.h"

// What a caller can ask of an importer. Most options bear only on V8 logs.

namespace tickscope::internal {

// The records that a part of a V8 log depends on, which `rewrite --range` must keep. Records are
// numbered from 0 in file order.
struct NeededRecords {
  // The record at which kept code was overwritten. If that record is dropped, a code-delete must
  // take its place.
  struct Death {
    uint64_t record = 0;
    uint64_t address = 0;
  };
  std::vector<uint64_t> records;
  std::vector<Death> deaths;
  // Where logs were concatenated: the first record of each log after the first.
  std::vector<uint64_t> joins;
};

struct ImportOptions {
  ScanOptions scan;
  uint64_t expected_bytes = 0;  // The size of the file, if it is known. It bears only on speed.
  MeasureChoice measure = MeasureChoice::kDefault;
  bool strict = false;      // Throw Error at the first damaged record.
  bool keep_source = true;  // Script text, position tables and disassembly.
  // Keep even the code that no sample met, in order of creation.
  bool keep_all_code = false;
  bool correct_states = true;     // False keeps each tick's VM state as logged, as V8's tool does.
  bool uses_exact_stacks = true;  // False keeps the log's own stacks in a recorded run.
  // If set, receives the address of the running instruction at each tick of a V8 log.
  std::vector<uint64_t>* tick_addresses = nullptr;
  // The caller knows why the input stops early, such as a full disk, and tells the user. The
  // importer then leaves out its "cut-line" and "no-ticks" notes, which could only guess the cause.
  bool end_is_explained = false;
  SymbolSource* symbols = nullptr;  // Names native frames. May be null.
  // URLs, by V8's script id, for scripts that have no name and declare none. May be null.
  const std::map<int64_t, std::string>* fallback_script_urls = nullptr;
  // For a heap file of a recorded run: reads all the code in the V8 log that has this LoopMark. The
  // profile is empty if there is no such log.
  std::function<Profile(std::string_view mark)> read_log_with_mark;
  std::function<void(const LoadedModule&)> on_module;
  std::function<void()> on_progress;

  // If set, receives the code records that the ticks and events in `needed_range` depend on.
  NeededRecords* needed = nullptr;
  TimeRange needed_range;
};

}  // namespace tickscope::internal
