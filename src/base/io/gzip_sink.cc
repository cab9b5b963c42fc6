#include "base/io/gzip_sink.h"

#include <zlib.h>

#include <array>
#include <new>

namespace tickscope::internal {
namespace {

class GzipSink final : public Sink {
 public:
  // Stacks repeat so much that higher levels take several times as long and gain little.
  explicit GzipSink(Sink& out) : out_(out) {
    constexpr int kWindowBitsForGzip = 15 + 16;
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, kWindowBitsForGzip, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
      throw std::bad_alloc();
  }
  GzipSink(const GzipSink&) = delete;
  GzipSink& operator=(const GzipSink&) = delete;
  ~GzipSink() override { deflateEnd(&stream_); }

 private:
  void Deliver(std::string_view bytes) override {
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, size_t{1} << 30);  // zlib counts in 32 bits.
      Deflate(piece, Z_NO_FLUSH);
      bytes.remove_prefix(piece.size());
    }
  }
  void Finish() override { Deflate({}, Z_FINISH); }

  void Deflate(std::string_view bytes, int flush) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = static_cast<uInt>(bytes.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(block_.data());
      stream_.avail_out = static_cast<uInt>(block_.size());
      deflate(&stream_, flush);
      out_.Write({block_.data(), block_.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  Sink& out_;
  z_stream stream_{};
  std::array<char, size_t{1} << 16> block_{};
};

}  // namespace

std::unique_ptr<Sink> OpenGzipSink(Sink& out) { return std::make_unique<GzipSink>(out); }

}  // namespace tickscope::internal
