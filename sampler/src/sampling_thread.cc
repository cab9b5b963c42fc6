#include "sampling_thread.h"

#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <new>

namespace tickscope::sampling {
namespace {

// Blocks all signals while it lives. A thread that is created meanwhile inherits the mask, so the
// host's signal handlers never run on it.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_;
};

}  // namespace

SamplingThread::SamplingThread(Sources sources, const std::string& engine, const char* path,
                               uint32_t hertz)
    : from_(sources),
      interval_((1'000'000 + hertz / 2) / hertz),
      log_(path, engine, interval_.count(), sources.blocks) {
  const SignalsBlocked blocked;
  thread_ = std::thread([this] { Run(); });
}

int SamplingThread::Stop(tickscope_counts& counts) {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
  counts = log_.counts();
  return error_;
}

void SamplingThread::Run() {
  from_.blocks.SetHasReader(true);
  try {
    SampleUntilStopped();
    if (from_.mailbox != nullptr) {
      from_.mailbox->Collect(log_);
      log_.AddLost(from_.mailbox->Cancel());
    }
    error_ = log_.Close();
  } catch (const std::bad_alloc&) {
    if (from_.mailbox != nullptr) from_.mailbox->Cancel();
    error_ = ENOMEM;
  }
  from_.blocks.SetHasReader(false);
}

void SamplingThread::SampleUntilStopped() {
  constexpr auto kFlushInterval = std::chrono::milliseconds(100);
  const Clock::time_point start = Clock::now();
  Clock::time_point flushed = start;
  for (Clock::time_point due = start + interval_; SleepUntil(due); due += interval_) {
    const Clock::time_point now = Clock::now();
    // Count missed samples as lost. Taking them late would charge them all to whatever runs now.
    const auto missed = (now - due) / interval_;
    log_.AddLost(missed);
    due += missed * interval_;
    const uint64_t time_us =
        std::chrono::duration_cast<std::chrono::microseconds>(now - start).count();
    Sample(time_us);
    if (now - flushed >= kFlushInterval) {
      if (from_.mailbox != nullptr && from_.mailbox->is_overdue()) log_.AddWaiting(time_us);
      log_.Flush();
      flushed = now;
    }
  }
}

bool SamplingThread::SleepUntil(Clock::time_point time) {
  std::unique_lock lock(mutex_);
  return !wake_.wait_until(lock, time, [this] { return is_stopping_; });
}

void SamplingThread::Sample(uint64_t time_us) {
  // Take the list of retired blocks first. All their samples are older than the list, so they are
  // written below before the blocks are erased.
  const std::vector<tickscope_block> retired = from_.blocks.TakeRetired();
  if (from_.mailbox != nullptr) from_.mailbox->Collect(log_);

  const auto activity =
      static_cast<tickscope_activity>(__atomic_load_n(&from_.shared.activity, __ATOMIC_ACQUIRE));
  if (from_.mailbox != nullptr) {
    from_.mailbox->Request(time_us, activity);
  } else if (Stack stack; ReadPublishedStack(from_.shared, stack)) {
    log_.AddSample(time_us, activity, stack);
  } else {
    log_.AddLost(1);
  }

  for (const tickscope_block block : retired) log_.Retire(block);
  from_.blocks.Erase(retired);
}

}  // namespace tickscope::sampling
