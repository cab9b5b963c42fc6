#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "symbols/symbol_collector.h"
#include "symbols/symbol_source.h"

// The readers of binaries. Each format has a file of its own, such as elf.cc.

namespace tickscope::internal {

// Reads the symbols of ELF files, the binaries of Linux and Android.

// Given a build id in hex, returns the bytes of the debug file that is kept under it, or none.
using DebugFileLookup = std::function<std::string_view(std::string_view build_id)>;

bool IsElf(std::string_view file);

// Adds the symbols that lie in the file's code and have a size. For a stripped file they come from
// a debug file with the same build id, or else only from the dynamic symbol table. Returns false,
// and adds nothing, if the file does not fit the module's mappings. Throws Error if it is damaged.
bool ReadElf(std::string_view file, const LoadedModule& module,
             const DebugFileLookup& find_debug_file, SymbolCollector& out);

// Reads the symbols of Mach-O files, the binaries of macOS. A fat file holds one slice for each
// processor, and the slide is the distance from the linked address to the loaded one.

bool IsMachO(std::string_view file);

// Adds the symbols in the __text section of a thin file, or of the slice of a fat file that fits.
// V8 logs that section's range with the slide added, and from V8 5.4 the slide too. Returns false,
// and adds nothing, if no slice fits. Throws Error if the file is damaged.
bool ReadMachO(std::string_view file, const LoadedModule& module, SymbolCollector& out);

// Reads the symbols of PE files, the .exe and .dll files of Windows.

bool IsPe(std::string_view file);

// The time at which the file was linked, which its map also gives. Throws Error if the file is
// damaged.
uint32_t PeTimestamp(std::string_view file);

// Adds the functions that the file exports. V8 logs the range of the whole image; returns false,
// and adds nothing, if that has another size. Throws Error if the file is damaged.
bool ReadPe(std::string_view file, const LoadedModule& module, SymbolCollector& out);

}  // namespace tickscope::internal
