#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "symbols/objects/elf_file.h"

namespace tickscope::internal {

// How to get from a native function on x86-64 to its caller, at one instruction. The base is what
// DWARF calls the canonical frame address: the caller's stack pointer, just above the return
// address.
struct UnwindRule {
  uint64_t function_start = 0;  // A linked address.
  uint8_t base_register = 0;    // A DWARF number.
  int64_t base_offset = 0;
  // If set, the register and the offset lead to a word, and the base is that word plus this.
  std::optional<int64_t> base_addend;
  // Where the caller's frame pointer was saved, from the base. Otherwise it is still in its
  // register.
  std::optional<int64_t> saved_frame_pointer;
  bool is_outermost = false;  // The thread began here.
};

// Reads the rule for a linked address from the file's .eh_frame. That gets through libraries that
// keep no frame pointers, such as the C library, zlib and ICU. Nothing if there is no rule, or if
// it is damaged or needs more than the stack and the frame pointer.
std::optional<UnwindRule> FindUnwindRule(const ElfFile& file, uint64_t address);

}  // namespace tickscope::internal
