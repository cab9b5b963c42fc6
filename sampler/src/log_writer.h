#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>

#include "block_registry.h"
#include "stack.h"

namespace tickscope::sampling {

// Writes the format of docs/sampler-log.md. A block enters the log just before its first sample, so
// blocks that are never sampled cost no I/O. Only one thread may use a writer at a time.
class LogWriter {
 public:
  // Throws std::system_error.
  LogWriter(const char* path, const std::string& engine, uint64_t interval_us,
            const BlockRegistry& blocks);

  void AddSample(uint64_t time_us, tickscope_activity activity, const Stack& stack);
  void AddLost(uint64_t count);
  void Retire(tickscope_block block);

  // Records that sampling was still going on at this time, although the engine has not answered. If
  // the process is killed before it does, the log still shows how long it ran.
  void AddWaiting(uint64_t time_us);

  // Passes whole lines to the system, so that a process that is killed leaves a usable log.
  void Flush();

  // Returns 0, or the errno value of the first failure.
  int Close();

  const tickscope_counts& counts() const { return counts_; }

 private:
  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void WriteTick(uint64_t time_us, int state, const Stack& stack);
  void Introduce(tickscope_block id, uint64_t time_us);
  void EndIdlePeriod();
  void NoteFailure();

  const BlockRegistry& blocks_;
  std::unique_ptr<std::FILE, CloseFile> file_;
  std::string text_;
  std::unordered_set<tickscope_block> introduced_;
  std::optional<uint64_t> idle_until_us_;
  uint64_t unwritten_lost_ = 0;
  tickscope_counts counts_{};
  int error_ = 0;
};

}  // namespace tickscope::sampling
