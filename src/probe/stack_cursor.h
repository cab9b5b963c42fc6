#pragma once

#include <cstring>
#include <optional>

#include "base/process_image.h"

namespace tickscope::internal {

// A place in a copied stack, which moves from the innermost frame outwards.
class StackCursor {
 public:
  // The snapshot must outlive the cursor.
  explicit StackCursor(const ThreadSnapshot& snapshot)
      : snapshot_(snapshot),
        instruction_(snapshot.registers[kRip]),
        stack_pointer_(snapshot.registers[kRsp]) {
    if (snapshot.has_all_registers) frame_pointer_ = snapshot.registers[kRbp];
  }

  bool is_innermost() const { return is_innermost_; }
  uint64_t stack_pointer() const { return stack_pointer_; }
  std::optional<uint64_t> frame_pointer() const { return frame_pointer_; }

  // An address within the running instruction. A caller's return address is just past its call.
  uint64_t address() const { return instruction_ - (is_innermost_ ? 0 : 1); }

  // A register's value in this frame, if it is known. Callers have only two.
  std::optional<uint64_t> RegisterValue(uint8_t number) const {
    if (number == kRsp) return stack_pointer_;
    if (number == kRbp) return frame_pointer_;
    if (is_innermost_ && snapshot_.has_all_registers) return snapshot_.registers[number];
    return std::nullopt;
  }

  // Nothing outside the copy.
  std::optional<uint64_t> WordAt(uint64_t address) const {
    const uint64_t offset = address - snapshot_.registers[kRsp];
    uint64_t word = 0;
    if (offset >= snapshot_.stack.size() || snapshot_.stack.size() - offset < sizeof word)
      return std::nullopt;
    std::memcpy(&word, snapshot_.stack.data() + offset, sizeof word);
    return word;
  }

  // A word of the frame that the frame pointer leads to. Nothing if it has not been pushed yet.
  std::optional<uint64_t> Slot(int64_t offset) const {
    if (!frame_pointer_ || *frame_pointer_ + offset < stack_pointer_) return std::nullopt;
    return WordAt(*frame_pointer_ + offset);
  }

  // Moves to the caller whose return address is stored at `slot`. Fails unless that is further out.
  [[nodiscard]] bool ReturnThrough(uint64_t slot, std::optional<uint64_t> frame_pointer) {
    const std::optional<uint64_t> instruction = WordAt(slot);
    if (!instruction || slot < stack_pointer_) return false;
    instruction_ = *instruction;
    stack_pointer_ = slot + 8;
    frame_pointer_ = frame_pointer;
    is_innermost_ = false;
    return true;
  }

  // Moves to the caller of the frame that the frame pointer leads to.
  [[nodiscard]] bool LeaveFrame() {
    const std::optional<uint64_t> saved = Slot(0);
    return saved && ReturnThrough(*frame_pointer_ + 8, saved);
  }

  void AssumeFramePointer(uint64_t address) { frame_pointer_ = address; }

 private:
  const ThreadSnapshot& snapshot_;
  uint64_t instruction_;
  uint64_t stack_pointer_;
  std::optional<uint64_t> frame_pointer_;
  bool is_innermost_ = true;
};

}  // namespace tickscope::internal
