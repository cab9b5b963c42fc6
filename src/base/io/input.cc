#include "base/io/input.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/io/decompress.h"
#include "base/limits.h"
#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : rest_(bytes) {}
  size_t Read(char* buffer, size_t capacity) override {
    const size_t count = rest_.copy(buffer, capacity);
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
};

// Converts UTF-16 that starts with a byte-order mark to UTF-8. A static binary cannot use iconv for
// this, since that loads its converters at run time.
class Utf16Source final : public PieceSource {
 public:
  explicit Utf16Source(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

 private:
  bool MakePiece(std::string& piece) override {
    const size_t count = source_->Read(bytes_.data() + held_, bytes_.size() - held_);
    held_ += count;
    std::u16string units(held_ / 2, 0);
    std::memcpy(units.data(), bytes_.data(), 2 * units.size());
    if (units.empty()) return count != 0;
    const bool starts_with_mark = std::exchange(is_at_start_, false);
    if (starts_with_mark) is_swapped_ = units.front() == 0xfffe;
    if (is_swapped_) {
      for (char16_t& unit : units) unit = std::rotl(uint16_t{unit}, 8);
    }
    if (IsHighSurrogate(units.back())) units.pop_back();  // Its partner is in the next piece.
    AppendUtf8(std::u16string_view(units).substr(starts_with_mark ? 1 : 0), piece);
    held_ -= 2 * units.size();
    std::memmove(bytes_.data(), bytes_.data() + 2 * units.size(), held_);
    return count != 0;
  }

  std::unique_ptr<ByteSource> source_;
  std::array<char, 1 << 16> bytes_{};
  size_t held_ = 0;  // The bytes at the start of `bytes_` that are not converted yet.
  bool is_at_start_ = true;
  bool is_swapped_ = false;
};

}  // namespace

class Input::Lookahead final : public ByteSource {
 public:
  // If `bytes_read` is not null, it counts the bytes that are taken from `source`.
  explicit Lookahead(std::unique_ptr<ByteSource> source,
                     std::atomic<uint64_t>* bytes_read = nullptr)
      : source_(std::move(source)), bytes_read_(bytes_read) {}

  std::string_view Peek(size_t count) {
    if (ahead_.size() < count && !ended_) {
      if (!ahead_.empty()) std::memmove(buffer_.data(), ahead_.data(), ahead_.size());
      if (buffer_.size() < count) buffer_.resize(count);
      ahead_ = {buffer_.data(), ahead_.size()};
      while (ahead_.size() < count && !ended_)
        ahead_ = {buffer_.data(), ahead_.size() + ReadSource(buffer_.data() + ahead_.size(),
                                                             count - ahead_.size())};
    }
    return ahead_.substr(0, count);
  }

  void Skip(size_t count) { ahead_.remove_prefix(std::min(count, ahead_.size())); }

  size_t Read(char* buffer, size_t capacity) override {
    if (ahead_.empty()) return ReadSource(buffer, capacity);
    const size_t count = ahead_.copy(buffer, capacity);
    Skip(count);
    return count;
  }

 private:
  size_t ReadSource(char* buffer, size_t capacity) {
    const size_t count = ended_ ? 0 : source_->Read(buffer, capacity);
    ended_ = count == 0;
    if (bytes_read_ != nullptr) *bytes_read_ += count;
    return count;
  }

  std::unique_ptr<ByteSource> source_;
  std::atomic<uint64_t>* bytes_read_;
  std::string buffer_;
  std::string_view ahead_;  // The part of `buffer_` that is not yet consumed.
  bool ended_ = false;
};

Input::Input(const Files& files, const std::string& path) : name_(path == "-" ? "stdin" : path) {
  Start(std::make_unique<Lookahead>(files.Open(path), &stored_bytes_read_));
}

Input::Input(std::string name, std::unique_ptr<ByteSource> source) : name_(std::move(name)) {
  Start(std::make_unique<Lookahead>(std::move(source)));
}

Input::Input(std::string name, std::string_view bytes)
    : Input(std::move(name), std::make_unique<MemorySource>(bytes)) {}

Input::~Input() = default;

void Input::Start(std::unique_ptr<Lookahead> source) {
  source_ = std::move(source);
  if (const std::string head(Peek(4)); IsCompressed(head)) {
    AddDecoder([&](auto inner) { return Decompress(std::move(inner), head, name_, end_); });
  }
  if (const std::string mark(Peek(2)); mark == "\xff\xfe" || mark == "\xfe\xff") {
    AddDecoder([](auto inner) { return std::make_unique<Utf16Source>(std::move(inner)); });
  }
  if (Peek(kByteOrderMark.size()) == kByteOrderMark) source_->Skip(kByteOrderMark.size());
}

void Input::AddDecoder(
    const std::function<std::unique_ptr<ByteSource>(std::unique_ptr<ByteSource>)>& wrap) {
  source_ = std::make_unique<Lookahead>(wrap(std::move(source_)));
}

std::string_view Input::Peek(size_t count) { return source_->Peek(count); }

void Input::Skip(size_t count) { source_->Skip(count); }

size_t Input::Read(char* buffer, size_t capacity) { return source_->Read(buffer, capacity); }

std::string Input::ReadAll(uint64_t max_bytes) {
  std::string all;
  std::array<char, 1 << 16> block;
  while (const size_t count = Read(block.data(), block.size())) {
    RefuseToHold(uint64_t{all.size()} + count, max_bytes);
    all.append(block.data(), count);
  }
  return all;
}

void Input::RefuseToHold(uint64_t bytes, uint64_t max_bytes) const {
  if (bytes > max_bytes) {
    throw Error("{}: larger than {} MiB, the limit for this format; record a shorter profile",
                name_, max_bytes >> 20);
  }
  const uint64_t stored = stored_bytes_read_;  // 0 for an input in memory.
  if (stored == 0 || bytes <= MaxHeldExpansion(stored)) return;
  throw Error(
      "{}: {} bytes expand to {} in one piece, past the limit; if you trust it, "
      "decompress it first",
      name_, stored, bytes);
}

}  // namespace tickscope::internal
