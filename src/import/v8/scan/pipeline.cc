#include "import/v8/scan/pipeline.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "import/v8/compression/expand.h"

namespace tickscope::internal {
namespace {

// A ring of chunks. Any thread may claim the next free slot, fill it (one thread at a time) and
// scan it; one thread takes the slots in order.
class ChunkRing {
 public:
  ChunkRing(Input& input, const ScanOptions& options, const ScanHelpers& helpers)
      : reader_(input, options.chunk_bytes, options.keeps_scripts),
        helpers_(helpers),
        // Past a few scanners, the one thread that replays is the limit.
        worker_count_(std::clamp(options.jobs, 1U, 6U) - 1),
        slots_(worker_count_ == 0 ? 1 : std::min<size_t>(4 + 2 * worker_count_, kMostChunkSlots)) {
    for (size_t i = 0; i < slots_.size(); ++i) slots_[i].chunk.slot = i;
  }
  ChunkRing(const ChunkRing&) = delete;
  ChunkRing& operator=(const ChunkRing&) = delete;

  ~ChunkRing() {
    {
      const std::lock_guard lock(mutex_);
      is_closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  // Frees the chunk returned before and returns the next, or null. Works while it waits.
  const Chunk* Take() {
    std::unique_lock lock(mutex_);
    if (std::exchange(holding_, true)) {
      SlotAt(taken_++).scanned = false;
      changed_.notify_all();
    }
    Slot& slot = SlotAt(taken_);
    while (!slot.scanned) {
      if (input_ended_ && taken_ == claimed_) return nullptr;
      if (CanClaim()) {
        Produce(lock);
      } else if (HasFollowUp()) {
        RunFollowUp(lock);
      } else {
        changed_.wait(lock);
      }
    }
    if (slot.failure) std::rethrow_exception(slot.failure);
    while (!input_ended_ && workers_.size() < worker_count_)
      workers_.emplace_back([this] { Work(); });
    return &slot.chunk;
  }

 private:
  struct Slot {
    Chunk chunk;
    std::exception_ptr failure;
    bool scanned = false;
  };

  Slot& SlotAt(uint64_t sequence) { return slots_[sequence % slots_.size()]; }
  bool CanClaim() const { return !input_ended_ && !reading_ && claimed_ - taken_ < slots_.size(); }

  bool HasFollowUp() const {
    return helpers_.follow_ups != nullptr && helpers_.follow_ups->HasSpareWork();
  }

  void RunFollowUp(std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    helpers_.follow_ups->RunNext();
    lock.lock();
  }

  // Workers prefer follow-ups and the consumer prefers chunks, which keeps the data of each kind of
  // work in the cache of one core.
  void Work() {
    std::unique_lock lock(mutex_);
    while (!is_closing_) {
      if (HasFollowUp()) {
        RunFollowUp(lock);
      } else if (CanClaim()) {
        Produce(lock);
      } else {
        changed_.wait(lock);
      }
    }
  }

  template <typename Step>
  static void RunUnlocked(std::unique_lock<std::mutex>& lock, Slot& slot, const Step& step) {
    lock.unlock();
    try {
      step();
    } catch (...) {
      slot.failure = std::current_exception();
    }
    lock.lock();
  }

  void Produce(std::unique_lock<std::mutex>& lock) {
    Slot& slot = SlotAt(claimed_++);
    reading_ = true;
    RunUnlocked(lock, slot, [&] { reader_.Next(slot.chunk); });
    reading_ = false;
    if (reader_.at_end() || slot.failure) input_ended_ = true;
    changed_.notify_all();
    if (!slot.failure) {
      RunUnlocked(lock, slot, [&] {
        Scan(slot.chunk);
        if (helpers_.prepare) helpers_.prepare(slot.chunk);
      });
    }
    slot.scanned = true;
    changed_.notify_all();
  }

  ChunkReader reader_;
  const ScanHelpers& helpers_;
  unsigned worker_count_;
  std::vector<Slot> slots_;
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t claimed_ = 0;
  uint64_t taken_ = 0;
  bool holding_ = false;
  bool reading_ = false;
  bool input_ended_ = false;
  bool is_closing_ = false;
};

}  // namespace

void ScanLog(Input& input, const ScanOptions& options,
             const std::function<void(const Chunk&, uint64_t first_line)>& consume,
             const ScanHelpers& helpers) {
  ExpandIfCompressedLog(input);
  ChunkRing ring(input, options, helpers);
  uint64_t line = 1;
  while (const Chunk* chunk = ring.Take()) {
    if (chunk->ends_in_overlong_line) {
      throw Error(
          "{}:{}: a line is longer than {} MiB, the limit; remove it, or check that "
          "this is a V8 log",
          input.name(), line, kMaxLineBytes >> 20);
    }
    consume(*chunk, line);
    line += chunk->line_count;
  }
}

}  // namespace tickscope::internal
