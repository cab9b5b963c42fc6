#include "base/io/decompress.h"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <vector>

#include "base/error.h"
#include "base/limits.h"

namespace tickscope::internal {
namespace {

bool IsGzip(std::string_view head) { return head.starts_with("\x1f\x8b"); }

bool IsZstd(std::string_view head) {
  const bool skippable_frame =
      head.size() >= 4 && (head[0] & 0xf0) == 0x50 && head.substr(1, 3) == "\x2a\x4d\x18";
  return head.starts_with("\x28\xb5\x2f\xfd") || skippable_frame;
}

class Decompressor : public ByteSource {
 public:
  Decompressor(std::unique_ptr<ByteSource> source, std::string name, bool& cut_short)
      : source_(std::move(source)), name_(std::move(name)), cut_short_(cut_short) {}
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  size_t Read(char* buffer, size_t capacity) final {
    while (true) {
      if (pending_.empty() && !source_ended_) {
        pending_ = {input_.data(), source_->Read(input_.data(), input_.size())};
        compressed_bytes_ += pending_.size();
        source_ended_ = pending_.empty();
      }
      if (pending_.empty() && !inside_stream_) return 0;
      const size_t made = Step(buffer, std::min<size_t>(capacity, 1U << 30));
      expanded_bytes_ += made;
      if (!ExpansionIsPlausible(compressed_bytes_ - pending_.size(), expanded_bytes_)) {
        throw Error(
            "{}: expands more than {} times, which is past the limit; if you trust it, "
            "decompress it first",
            name_, kMaxExpansionRatio);
      }
      if (made > 0) return made;
      if (source_ended_) {
        cut_short_ |= inside_stream_;
        return 0;
      }
    }
  }

 protected:
  // Consumes some of `pending_`, updates `inside_stream_` and returns the bytes made.
  virtual size_t Step(char* buffer, size_t capacity) = 0;

  [[noreturn]] void Fail(std::string_view format, std::string_view reason) const {
    throw Error("{}: damaged {} data near byte {} ({}); copy the file again", name_, format,
                compressed_bytes_ - pending_.size(), reason);
  }

  std::string_view pending_;
  bool inside_stream_ = false;

 private:
  std::unique_ptr<ByteSource> source_;
  std::string name_;
  bool& cut_short_;
  std::vector<char> input_ = std::vector<char>(size_t{1} << 16);
  bool source_ended_ = false;
  uint64_t compressed_bytes_ = 0;
  uint64_t expanded_bytes_ = 0;
};

class GzipSource final : public Decompressor {
 public:
  GzipSource(std::unique_ptr<ByteSource> source, std::string name, bool& cut_short)
      : Decompressor(std::move(source), std::move(name), cut_short) {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

 private:
  size_t Step(char* buffer, size_t capacity) override {
    if (!inside_stream_) {  // Archivers pad with zeros, and gzip itself accepts that.
      pending_.remove_prefix(std::min(pending_.size(), pending_.find_first_not_of('\0')));
      if (pending_.empty()) return 0;
    }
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
  using Decompressor::Decompressor;

 private:
  size_t Step(char* buffer, size_t capacity) override {
    if (!stream_) throw std::bad_alloc();
    ZSTD_inBuffer in{pending_.data(), pending_.size(), 0};
    ZSTD_outBuffer out{buffer, capacity, 0};
    const size_t status = ZSTD_decompressStream(stream_.get(), &out, &in);
    pending_.remove_prefix(in.pos);
    if (ZSTD_isError(status) != 0) Fail("zstd", ZSTD_getErrorName(status));
    inside_stream_ = status != 0;
    return out.pos;
  }

  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(),
                                                                     &ZSTD_freeDStream};
};

}  // namespace

bool IsCompressed(std::string_view head) { return IsGzip(head) || IsZstd(head); }

std::unique_ptr<ByteSource> Decompress(std::unique_ptr<ByteSource> source, std::string_view head,
                                       std::string name, bool& cut_short) {
  if (IsGzip(head))
    return std::make_unique<GzipSource>(std::move(source), std::move(name), cut_short);
  return std::make_unique<ZstdSource>(std::move(source), std::move(name), cut_short);
}

}  // namespace tickscope::internal
