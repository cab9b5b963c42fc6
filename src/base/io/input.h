#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/io/byte_source.h"
#include "base/io/decompress.h"
#include "base/io/files.h"

namespace tickscope::internal {

// One input as UTF-8 text or plain bytes: decompressed, and without a byte-order mark.
class Input {
 public:
  // Opens a file, or standard input for "-". Throws Error.
  Input(const Files& files, const std::string& path);
  Input(std::string name, std::unique_ptr<ByteSource> source);
  Input(std::string name, std::string_view bytes);  // `bytes` must outlive the input.
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  const std::string& name() const { return name_; }

  // The next `count` bytes, or all that are left, without consuming them.
  std::string_view Peek(size_t count);
  size_t Read(char* buffer, size_t capacity);
  void Skip(size_t count);  // Of the bytes that Peek() has returned.

  // For formats that are parsed whole. Throws Error past `max_bytes`.
  std::string ReadAll(uint64_t max_bytes = uint64_t{4} << 30);

  // Throws Error if a piece of `bytes` is more than `max_bytes`, or more than so small a compressed
  // file may ask to be held.
  void RefuseToHold(uint64_t bytes, uint64_t max_bytes = UINT64_MAX) const;

  // Sends the bytes not yet consumed through one more decoder.
  void AddDecoder(
      const std::function<std::unique_ptr<ByteSource>(std::unique_ptr<ByteSource>)>& wrap);

  // After the end: whether compressed data stopped before its own end marker.
  bool cut_short() const { return end_.is_cut_short; }

  // After the end: how many bytes followed the compressed data, and were dropped.
  uint64_t stray_bytes() const { return end_.stray_bytes; }

  // Bytes taken from the file so far. May be called while another thread reads.
  uint64_t stored_bytes_read() const { return stored_bytes_read_; }

 private:
  class Lookahead;
  void Start(std::unique_ptr<Lookahead> source);

  std::string name_;
  std::unique_ptr<Lookahead> source_;
  std::atomic<uint64_t> stored_bytes_read_ = 0;
  StreamEnd end_;
};

}  // namespace tickscope::internal
