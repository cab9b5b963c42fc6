#include "probe/native/unwind.h"

namespace tickscope::internal {
namespace {

// Where the call that ends at `return_address` leads, through a linker's stub if it uses one. It is
// 0 for a call through a register or an object, and nothing if no call ends there.
std::optional<uint64_t> TargetOfCall(uint64_t return_address, const ProcessImage& process) {
  constexpr uint8_t kCall = 0xe8, kIndirect = 0xff, kCallBySlot = 0x15, kJumpBySlot = 0x25;
  const std::optional<std::string> text = process.Bytes(return_address - 7, 7);
  if (!text) return std::nullopt;
  const ByteReader bytes(*text);
  const uint64_t operand = return_address + static_cast<int32_t>(bytes.U32(3));
  if (bytes.U8(1) == kIndirect && bytes.U8(2) == kCallBySlot)
    return process.Load<uint64_t>(operand);
  if (bytes.U8(2) == kCall) {
    const std::string stub = process.Bytes(operand, 12).value_or("");
    for (const size_t at : {0, 4, 5}) {  // A stub may start with endbr64, and a prefix.
      if (!stub.empty() && ByteReader(stub).U8(at) == kIndirect &&
          ByteReader(stub).U8(at + 1) == kJumpBySlot)
        return process.Load<uint64_t>(operand + at + 6 +
                                      static_cast<int32_t>(ByteReader(stub).U32(at + 2)));
    }
    return operand;
  }
  for (const size_t at : {0, 1, 3, 4, 5}) {
    if (bytes.U8(at) == kIndirect && (bytes.U8(at + 1) & 0x38) == 0x10) return 0;
  }
  return std::nullopt;
}

// Linux does not tell the frame pointer of a sleeping thread. The frame's base is a pair of words:
// a pointer further out in the stack, and a return address. The function's own variables lie before
// it, and those that are unset may still hold such pairs from earlier calls. So the pair must
// return from a call of this very function. Failing that, it may return from a call whose target
// cannot be told, if there is so little room before it that no earlier frame can be left whole.
std::optional<uint64_t> FindFramePointer(uint64_t function_start, const ProcessImage& process,
                                         AddressSpace& space, const StackCursor& cursor) {
  constexpr uint64_t kLargestFrame = 96 << 10, kSmallFrame = 512;
  std::optional<uint64_t> likely;
  for (uint64_t base = cursor.stack_pointer(); base - cursor.stack_pointer() < kLargestFrame;
       base += 8) {
    const std::optional<uint64_t> outer = cursor.WordAt(base);
    const std::optional<uint64_t> return_address = cursor.WordAt(base + 8);
    if (!outer || !return_address) break;
    if (base % 16 != 0 || !space.LocateKnown(*return_address).is_code) continue;
    const std::optional<uint64_t> target = TargetOfCall(*return_address, process);
    if (target == function_start) return base;
    // A frame that links outwards, when one was found already, ends the function's own variables.
    const bool links_outwards = *outer > base && cursor.WordAt(*outer);
    if (likely && base == cursor.WordAt(*likely)) break;
    if (!likely && target && links_outwards && base - cursor.stack_pointer() <= kSmallFrame)
      likely = base;
  }
  return likely;
}

}  // namespace

bool UnwindNativeFrame(const AddressSpace::Place& place, const std::optional<UnwindRule>& rule,
                       const ProcessImage& process, AddressSpace& space, StackCursor& cursor) {
  if (!rule) return cursor.LeaveFrame();
  if (rule->base_register == kRbp && !cursor.frame_pointer()) {
    const uint64_t function_start =
        cursor.address() - (place.linked_address - rule->function_start);
    if (const auto found = FindFramePointer(function_start, process, space, cursor))
      cursor.AssumeFramePointer(*found);
  }
  std::optional<uint64_t> base = cursor.RegisterValue(rule->base_register);
  if (base) *base += rule->base_offset;
  if (base && rule->base_addend) base = cursor.WordAt(*base);
  if (!base) return false;
  *base += rule->base_addend.value_or(0);
  // While a function returns, its rule may still name a slot that it has popped.
  const bool is_saved =
      rule->saved_frame_pointer && *base + *rule->saved_frame_pointer >= cursor.stack_pointer();
  return cursor.ReturnThrough(*base - 8, is_saved
                                             ? cursor.WordAt(*base + *rule->saved_frame_pointer)
                                             : cursor.frame_pointer());
}

}  // namespace tickscope::internal
