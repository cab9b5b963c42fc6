#include "api/byte_channel.h"

namespace tickscope::internal {
namespace {

// The reader waits for a full buffer, so that small writes do not each wake its thread.
constexpr size_t kChannelBytes = size_t{256} << 10;

}  // namespace

class ByteChannel::Reader final : public PieceSource {
 public:
  explicit Reader(ByteChannel& channel) : channel_(channel) {}

 private:
  bool MakePiece(std::string& piece) override {
    std::unique_lock lock(channel_.mutex_);
    channel_.changed_.wait(
        lock, [&] { return channel_.is_closed_ || channel_.buffer_.size() == kChannelBytes; });
    piece.swap(channel_.buffer_);
    channel_.changed_.notify_all();
    return !piece.empty();
  }

  ByteChannel& channel_;
};

bool ByteChannel::Write(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  while (!bytes.empty()) {
    changed_.wait(lock, [&] { return is_closed_ || buffer_.size() < kChannelBytes; });
    if (is_closed_) break;
    const std::string_view part = bytes.substr(0, kChannelBytes - buffer_.size());
    buffer_.append(part);
    bytes.remove_prefix(part.size());
    if (buffer_.size() == kChannelBytes) changed_.notify_all();
  }
  return !is_closed_;
}

void ByteChannel::Close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

std::unique_ptr<ByteSource> ByteChannel::OpenReader() { return std::make_unique<Reader>(*this); }

}  // namespace tickscope::internal
