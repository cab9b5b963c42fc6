#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "symbols/symbol_source.h"

// Matches the mappings in a log to the segments of an ELF file. This gives the address at which the
// code ran, and shows whether the file is the build that was profiled.

namespace tickscope::internal {

// An executable segment of an ELF file.
struct CodeSegment {
  uint64_t file_offset = 0;
  uint64_t linked_address = 0;
  uint64_t size = 0;
};

struct ElfLayout {
  std::vector<CodeSegment> segments;
  bool has_fixed_address = false;
  bool may_have_large_pages = false;  // Of 16 or 64 KiB; x86 has only 4 KiB.
};

// Says that the code linked at [linked_start, linked_end) ran `bias` bytes higher, modulo 2^64.
struct ElfPlacement {
  uint64_t bias = 0;
  uint64_t linked_start = 0;
  uint64_t linked_end = 0;
  // Set for the second mapping that V8 makes of its builtins, close to the code that it generates.
  // The log does not say where that copy starts, so only the builtins' symbols may be used in it.
  bool has_only_builtins = false;
};

// Works out where the process had the file's code, with one placement for each time it was mapped.
// Returns none if the mappings cannot have come from this file. A segment may be mapped in pieces,
// with holes, but the last piece must end exactly at the segment's last page. A log holds no build
// id, so that is the only evidence that the file is the right one.
std::vector<ElfPlacement> PlaceElf(const ElfLayout& layout, const LoadedModule& module);

// If the module's only mapping ends inside a segment, places it as V8's copy of its builtins. The
// caller must confirm that the builtins end there.
std::optional<ElfPlacement> PlaceAsBuiltinsCopy(const ElfLayout& layout,
                                                const LoadedModule& module);

}  // namespace tickscope::internal
