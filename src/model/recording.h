#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/ids.h"
#include "model/time_range.h"

// What `tickscope run` saw of a program, beside its ticks. Times are on the run's clock.

namespace tickscope::internal {

// The path of every script that the recorder loads into the program contains this.
inline constexpr std::string_view kRecorderScriptFolder = "/node_modules/tickscope/";

constexpr bool IsRecorderScript(std::string_view file) {
  return file.find(kRecorderScriptFolder) != std::string_view::npos ||
         file.find(R"(\node_modules\tickscope\)") != std::string_view::npos;
}

// While an event loop is active, the recorder checks this often that it still turns.
inline constexpr Micros kLoopTimerPeriod = 10'000;

// A moment at which a thread's event loop is known to have turned.
struct LoopTurn {
  Micros time = 0;
  // Set if the recorder's timer saw the turn, to the time at which that timer was due. The loop did
  // not turn between `due` and `time`. If it is not set, this turn directly followed the one that
  // is listed before it.
  std::optional<Micros> due;
};

// The processor time, user and system, that a process had used by `time`.
struct CpuReading {
  Micros time = 0;
  Micros total = 0;
  // The main thread, including the time in which it waited for a processor.
  Micros main = 0;
  Micros pool = 0;     // libuv's thread pool.
  Micros helpers = 0;  // Other threads that run no JavaScript, such as V8's collectors.
  Micros sampler = 0;  // The threads that take and write ticks.
  // The time in which the pool's threads ran or waited for a processor, and their present number.
  Micros pool_working = 0;
  int64_t pool_threads = 0;

  void AddPoolThread(Micros ran, Micros queued) {
    pool += ran;
    pool_working += ran + queued;
    ++pool_threads;
  }
};

struct RunRecord {
  std::optional<int> exit_status;  // The command's, as a shell gives it, if its end was recorded.
  size_t process_count = 0;        // Without package managers, which are left out.
  // Processor time that is in no process's readings, such as that of shells.
  Micros other_cpu = 0;
  TimeRange window;  // The part of the run that was kept.
};

struct ProcessRecord {
  std::shared_ptr<const RunRecord> run;
  std::string runtime_version;                    // "22.3.0"; empty if not known.
  std::optional<std::vector<std::string>> flags;  // Those that change V8's speed, if recorded.
  std::optional<std::vector<CpuReading>> cpu;     // In order of time, if recorded.
  // One of its threads ended with an uncaught exception.
  bool has_crashed = false;
  bool knows_pool = false;  // Otherwise each reading's `pool` is 0.
};

}  // namespace tickscope::internal
