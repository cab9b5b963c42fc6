#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/io/byte_source.h"

namespace tickscope::internal {

// A pipe in memory: one thread writes bytes, and another reads them as a ByteSource. The buffer
// between them is bounded.
class ByteChannel {
 public:
  // Waits while the buffer is full. Returns false, and drops the bytes, once the channel is closed.
  bool Write(std::string_view bytes);

  // Either side may close. What was written before can still be read.
  void Close();

  // The channel must outlive the result.
  std::unique_ptr<ByteSource> OpenReader();

 private:
  class Reader;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string buffer_;
  bool is_closed_ = false;
};

}  // namespace tickscope::internal
