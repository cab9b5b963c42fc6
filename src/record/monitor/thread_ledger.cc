#include "record/monitor/thread_ledger.h"

#include <utility>

#include "os/process/prompt_thread.h"
#include "record/monitor/thread_names.h"

namespace tickscope::internal {
namespace {

// A new thread has its creator's name until it sets its own, so its name is read this many times.
constexpr int kLooksWhileNew = 3;

bool IsSamplerName(std::string_view name) {
  return name == kTickWriterName || name == kTickTakerName;
}

}  // namespace

std::optional<CpuReading> ThreadLedger::Read() {
  const std::vector<ProcThread> threads = ProcThread::AllOf(process_id_);
  for (size_t i = 0; i < threads.size(); ++i) LookAt(threads, i);
  const std::optional<Micros> total = CpuTimeOfProcessUs(process_id_);
  if (!total) return std::nullopt;

  std::map<int64_t, Entry> seen;
  for (const ProcThread& thread : threads) seen.insert(living_.extract(thread.id));
  for (const auto& [id, ended] : living_) AddTo(of_ended_, ended);
  living_ = std::move(seen);

  CpuReading reading = of_ended_;
  reading.total = *total;
  reading.pool_threads = 0;
  bool has_seen_pool = pool_has_names_;
  for (const auto& [id, thread] : living_) {
    AddTo(reading, thread);
    // Node's thread that waits for SIGUSR1 looks like the first of a nameless pool, but never
    // works.
    if (reading.pool_threads > 0 && !std::exchange(has_seen_pool, true) && thread.cpu < 2000)
      reading.pool_threads = 0;
  }
  return reading;
}

void ThreadLedger::LookAt(const std::vector<ProcThread>& threads, size_t index) {
  const ProcThread& thread = threads[index];
  const std::optional<ThreadTimes> times = thread.Times();
  if (!times) return;
  if (thread.id == process_id_) {
    main_names_.insert(thread.Name());
    of_ended_.main = times->running_us + times->queued_us;
    return;
  }
  Entry& entry = living_[thread.id];
  entry.cpu = times->running_us;
  entry.queued = times->queued_us;
  if (entry.looks == kLooksWhileNew) return;
  if (entry.looks++ == 0) entry.is_early = !has_profiler_;
  std::string name = thread.Name();
  if (name.empty() || name == entry.name) return;
  entry.name = std::move(name);
  if (entry.name == kTickTakerName) MakeThreadPrompt(thread.id);
  pool_has_names_ |= entry.name == kPoolThreadName;
  if (entry.name == kTickWriterName && std::exchange(has_profiler_, true))
    FindWorkerBefore(threads, index);
}

// Marks the worker thread that started the tick writer at `index`. Names do not help, since a
// worker may have any name or none. But the worker must be among the new threads before its tick
// writer, and it has been writing a log, so take the one that has written the most bytes.
void ThreadLedger::FindWorkerBefore(const std::vector<ProcThread>& threads, size_t index) {
  Entry* worker = nullptr;
  int64_t most_written = 0;
  for (size_t i = 0; i < index; ++i) {
    const auto found = living_.find(threads[i].id);
    if (found == living_.end()) continue;
    Entry& entry = found->second;
    const bool is_named_otherwise = IsSamplerName(entry.name) || entry.name == kPoolThreadName;
    if (entry.is_early || entry.runs_script || entry.looks == kLooksWhileNew || is_named_otherwise)
      continue;
    if (const int64_t written = threads[i].BytesWritten(); written >= most_written) {
      worker = &entry;
      most_written = written;
    }
  }
  if (worker != nullptr) worker->runs_script = true;
}

// Before libuv 1.50, pool threads have no name of their own. They are recognised by starting after
// the program's first line and keeping the main thread's name.
void ThreadLedger::AddTo(CpuReading& reading, const Entry& thread) const {
  if (thread.runs_script) return;  // Workers have no sum of their own.
  const bool is_pool = pool_has_names_ ? thread.name == kPoolThreadName
                                       : !thread.is_early && main_names_.contains(thread.name);
  if (IsSamplerName(thread.name)) {
    reading.sampler += thread.cpu;
  } else if (has_pool_ && is_pool) {
    reading.AddPoolThread(thread.cpu, thread.queued);
  } else {
    reading.helpers += thread.cpu;
  }
}

}  // namespace tickscope::internal
