#include "base/io/decompress.h"

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/limits.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr std::string_view kZstdMagic = "\x28\xb5\x2f\xfd";

bool IsGzip(std::string_view head) { return head.starts_with(kGzipMagic); }

bool IsZstd(std::string_view head) {
  const bool skippable_frame =
      head.size() >= 4 && (head[0] & 0xf0) == 0x50 && head.substr(1, 3) == "\x2a\x4d\x18";
  return head.starts_with(kZstdMagic) || skippable_frame;
}

class Decompressor : public ByteSource {
 public:
  Decompressor(std::unique_ptr<ByteSource> source, std::string name, StreamEnd& end)
      : source_(std::move(source)), name_(std::move(name)), end_(end) {}
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  size_t Read(char* buffer, size_t capacity) final {
    while (true) {
      if (!inside_stream_ && !FindNextStream()) return 0;
      if (pending_.empty()) ReadMore();
      const size_t made = Step(buffer, std::min<size_t>(capacity, 1U << 30));
      expanded_bytes_ += made;
      if (!ExpansionIsPlausible(compressed_bytes_ - pending_.size(), expanded_bytes_)) {
        throw Error(
            "{}: expands more than {} times, which is past the limit; if you trust it, "
            "decompress it first",
            name_, kMaxExpansionRatio);
      }
      if (made > 0) return made;
      if (inside_stream_ && source_ended_ && pending_.empty()) {
        end_.is_cut_short = true;
        return 0;
      }
    }
  }

 protected:
  // Consumes some of `pending_`, updates `inside_stream_` and returns the bytes made.
  virtual size_t Step(char* buffer, size_t capacity) = 0;

  // Whether `head` starts a stream of this format, or is the start of one that was cut off.
  virtual bool StartsStream(std::string_view head) const = 0;

  const std::string& name() const { return name_; }

  [[noreturn]] void Fail(std::string_view format, std::string_view reason) const {
    throw Error("{}: damaged {} data near byte {} ({}); copy the file again", name_, format,
                compressed_bytes_ - pending_.size(), reason);
  }

  std::string_view pending_;
  bool inside_stream_ = false;

 private:
  // Appends to `pending_`, which must be short. Returns false at the end of the source.
  bool ReadMore() {
    if (source_ended_) return false;
    const size_t held = pending_.size();
    if (held > 0) std::memmove(input_.data(), pending_.data(), held);
    const size_t count = source_->Read(input_.data() + held, input_.size() - held);
    pending_ = {input_.data(), held + count};
    compressed_bytes_ += count;
    source_ended_ = count == 0;
    return count > 0;
  }

  // Skips the zeros with which archivers pad. If anything but a stream comes next, such as a remote
  // shell's farewell, the rest of the source is counted and dropped, as gzip itself does.
  bool FindNextStream() {
    do {
      pending_.remove_prefix(std::min(pending_.size(), pending_.find_first_not_of('\0')));
    } while (pending_.size() < kZstdMagic.size() && ReadMore());
    if (!pending_.empty() && StartsStream(pending_)) return true;
    do {
      end_.stray_bytes += std::exchange(pending_, {}).size();
    } while (ReadMore());
    return false;
  }

  std::unique_ptr<ByteSource> source_;
  std::string name_;
  StreamEnd& end_;
  std::vector<char> input_ = std::vector<char>(size_t{1} << 16);
  bool source_ended_ = false;
  uint64_t compressed_bytes_ = 0;
  uint64_t expanded_bytes_ = 0;
};

class GzipSource final : public Decompressor {
 public:
  GzipSource(std::unique_ptr<ByteSource> source, std::string name, StreamEnd& end)
      : Decompressor(std::move(source), std::move(name), end) {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

 private:
  bool StartsStream(std::string_view head) const override {
    return IsGzip(head) || kGzipMagic.starts_with(head);
  }

  size_t Step(char* buffer, size_t capacity) override {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(pending_.data()));
    stream_.avail_in = pending_.size();
    stream_.next_out = reinterpret_cast<Bytef*>(buffer);
    stream_.avail_out = capacity;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    pending_.remove_prefix(pending_.size() - stream_.avail_in);
    inside_stream_ = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(&stream_);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      Fail("gzip", stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    return capacity - stream_.avail_out;
  }

  z_stream stream_{};
};

class ZstdSource final : public Decompressor {
 public:
  ZstdSource(std::unique_ptr<ByteSource> source, std::string name, StreamEnd& end)
      : Decompressor(std::move(source), std::move(name), end) {
    if (!stream_) throw std::bad_alloc();
    // `zstd --long=31` asks for a 2 GiB window. It takes memory only as far as the data fills it.
    ZSTD_DCtx_setParameter(stream_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  bool StartsStream(std::string_view head) const override {
    return IsZstd(head) || kZstdMagic.starts_with(head);
  }

  [[noreturn]] void Refuse(size_t status) const {
    switch (ZSTD_getErrorCode(status)) {
      case ZSTD_error_frameParameter_windowTooLarge:
      case ZSTD_error_memory_allocation:
        throw Error(
            "{}: its zstd window needs more memory than can be had; decompress it first, with "
            "`zstd -d --long=31`",
            name());
      case ZSTD_error_dictionary_wrong:
        throw Error(
            "{}: it was compressed with a dictionary; decompress it first, with `zstd -d -D "
            "DICTIONARY`",
            name());
      default:
        Fail("zstd", ZSTD_getErrorName(status));
    }
  }

  size_t Step(char* buffer, size_t capacity) override {
    ZSTD_inBuffer in{pending_.data(), pending_.size(), 0};
    ZSTD_outBuffer out{buffer, capacity, 0};
    const size_t status = ZSTD_decompressStream(stream_.get(), &out, &in);
    pending_.remove_prefix(in.pos);
    if (ZSTD_isError(status) != 0) Refuse(status);
    inside_stream_ = status != 0;
    return out.pos;
  }

  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(),
                                                                     &ZSTD_freeDStream};
};

}  // namespace

bool IsCompressed(std::string_view head) { return IsGzip(head) || IsZstd(head); }

std::unique_ptr<ByteSource> Decompress(std::unique_ptr<ByteSource> source, std::string_view head,
                                       std::string name, StreamEnd& end) {
  if (IsGzip(head)) return std::make_unique<GzipSource>(std::move(source), std::move(name), end);
  return std::make_unique<ZstdSource>(std::move(source), std::move(name), end);
}

}  // namespace tickscope::internal
