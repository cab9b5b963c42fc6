#include "mailbox.h"

namespace tickscope::sampling {

void Mailbox::HandOver(const tickscope_frame* frames, size_t count) {
  const uint32_t due = __atomic_exchange_n(&shared_.due, 0, __ATOMIC_ACQ_REL);
  if (due == 0) return;
  const uint32_t number = answered_.load(std::memory_order_relaxed);
  Answer& answer = answers_[number % answers_.size()];
  answer.request_count = due;
  answer.stack.size = 0;
  for (size_t i = 0; i < count; ++i)
    answer.stack.AddOuter(PositionOf(frames[i].block, frames[i].offset));
  answered_.store(number + 1, std::memory_order_release);
}

void Mailbox::Collect(LogWriter& log) {
  for (; collected_ != answered_.load(std::memory_order_acquire); ++collected_) {
    const Answer& answer = answers_[collected_ % answers_.size()];
    for (uint32_t i = 0; i < answer.request_count && !open_.empty(); ++i) {
      Requests& oldest = open_.front();
      log.AddSample(oldest.first_us, oldest.activity, answer.stack);
      if (--oldest.count == 0) {
        open_.pop_front();
      } else {
        oldest.first_us += (oldest.last_us - oldest.first_us) / oldest.count;
      }
    }
  }
}

void Mailbox::Request(uint64_t time_us, tickscope_activity activity) {
  // An interpreter may not poll for days. To bound memory, only the first requests keep their exact
  // times, and later ones are merged into a series.
  constexpr size_t kExactRequests = 4096;
  if (open_.size() >= kExactRequests && open_.back().activity == activity) {
    open_.back().last_us = time_us;
    ++open_.back().count;
  } else {
    open_.push_back({time_us, time_us, 1, activity});
  }
  __atomic_fetch_add(&shared_.due, 1, __ATOMIC_RELEASE);
}

uint64_t Mailbox::Cancel() {
  __atomic_store_n(&shared_.due, 0, __ATOMIC_RELEASE);
  uint64_t count = 0;
  for (const Requests& requests : open_) count += requests.count;
  open_.clear();
  return count;
}

}  // namespace tickscope::sampling
