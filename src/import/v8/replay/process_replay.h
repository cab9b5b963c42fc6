#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "import/import_options.h"
#include "import/v8/code/script_table.h"
#include "import/v8/replay/prepared_chunk.h"
#include "import/v8/replay/sampler_records.h"
#include "import/v8/replay/thread_recorder.h"
#include "import/v8/scan/record.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal {

// Replays the records of one isolate's log, in file order, into a profile with one thread.
class ProcessReplay {
 public:
  // Part of the work on ticks is posted to `follow_ups`. Finish() does what is left of it.
  ProcessReplay(const std::string& file, const ImportOptions& options, SerialQueue& follow_ups);
  ProcessReplay(const ProcessReplay&) = delete;
  ProcessReplay& operator=(const ProcessReplay&) = delete;

  void ExpectBytes(uint64_t bytes) { thread_.ExpectBytes(bytes); }

  // Applies any record but a tick. `number` is the record's index in the whole input.
  void Apply(const Record& record, PreparedChunk& prepared, uint64_t line, uint64_t number);
  void ApplyTick(const Record& record, const Tick& tick, std::span<const uint64_t> callers,
                 const FoundFrames& found, uint64_t line) {
    has_started_ = true;
    thread_.AddTick(tick, callers, found, record.text.size(), line);
  }

  const AddressCache& cache() { return stacks_.cache(); }

  // Whether a record has been seen that only V8 would write.
  bool has_started() const { return has_started_; }

  // Whether `record` is the first of another log that was joined to this one. That implies
  // has_started().
  bool IsStartOfAnotherLog(const Record& record) const;

  Profile Finish(Notes& notes) &&;

 private:
  bool Dispatch(const Record& record, PreparedChunk& prepared, uint64_t line);
  bool ApplyVersion(std::string_view fields);
  bool ApplyProfiler(std::string_view fields, uint64_t line);
  bool ApplyLibrary(std::string_view fields);
  bool ApplyCreation(const std::optional<CodeRecord>& record, uint64_t line);
  bool ApplyMove(const Record& record, uint64_t line);
  bool ApplySourceInfo(const std::optional<SourceRecord>& record);
  bool ApplyDisassembly(std::string_view fields);
  std::string_view NoTicksAdvice() const;

  std::string file_;
  const ImportOptions& options_;
  ProfileBuilder builder_;
  Dialect dialect_;
  LogHealth health_;
  StackResolver stacks_{
      builder_, [this](uint64_t address) { return code_.FrameAt(address, builder_.profile()); }};
  CodeTracker code_;
  ScriptTable scripts_;
  OldestRecords oldest_{builder_, code_};
  SamplerRecords sampler_{file_, dialect_, code_};
  ThreadRecorder thread_;

  std::string engine_build_;
  bool has_started_ = false;
  bool has_head_ = false;
  bool is_profiling_ = false;
  bool has_ended_ = false;
};

}  // namespace tickscope::internal
