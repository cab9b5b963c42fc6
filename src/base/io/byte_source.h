#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tickscope::internal {

// A stream of bytes.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills the start of `buffer` and returns how much; 0 only at the end. May throw Error.
  virtual size_t Read(char* buffer, size_t capacity) = 0;
};

// A source that makes its bytes a piece at a time.
class PieceSource : public ByteSource {
 public:
  size_t Read(char* buffer, size_t capacity) final {
    while (delivered_ == piece_.size()) {
      piece_.clear();
      delivered_ = 0;
      if (!MakePiece(piece_)) return 0;
    }
    const size_t count = piece_.copy(buffer, capacity, delivered_);
    delivered_ += count;
    return count;
  }

 private:
  // Appends to the empty `piece`, perhaps nothing. Returns false at the end.
  virtual bool MakePiece(std::string& piece) = 0;

  std::string piece_;
  size_t delivered_ = 0;
};

}  // namespace tickscope::internal
