#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>

namespace tickscope::internal {

// A pipe in memory, with a bounded buffer: one thread writes bytes, and another takes them.
class ByteChannel {
 public:
  // Waits while the buffer is full. Returns false, and drops the bytes, once the channel is closed.
  bool Write(std::string_view bytes) {
    std::unique_lock lock(mutex_);
    while (!bytes.empty()) {
      changed_.wait(lock, [&] { return is_closed_ || buffer_.size() < kBufferBytes; });
      if (is_closed_) break;
      const std::string_view part = bytes.substr(0, kBufferBytes - buffer_.size());
      buffer_.append(part);
      bytes.remove_prefix(part.size());
      if (buffer_.size() == kBufferBytes) changed_.notify_all();
    }
    return !is_closed_;
  }

  // Moves the next bytes into the empty `piece`, or returns false at the end. It waits for a full
  // buffer, so that small writes do not each wake its thread.
  bool Take(std::string& piece) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closed_ || buffer_.size() == kBufferBytes; });
    piece.swap(buffer_);
    changed_.notify_all();
    return !piece.empty();
  }

  // Either side may close. What was written before can still be taken.
  void Close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

 private:
  static constexpr size_t kBufferBytes = size_t{256} << 10;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string buffer_;
  bool is_closed_ = false;
};

}  // namespace tickscope::internal
