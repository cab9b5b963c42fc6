
#include <string>

#include "symbols/objects/elf_file.h"
#include "symbols/objects/elf_placement.h"
#include "symbols/objects/object_formats.h"

namespace tickscope::internal {
namespace {

// A debug file that is damaged, or belongs to another build, counts as absent.
ElfSymbolTable DebugSymbolTable(const ElfFile& elf, const DebugFileLookup& find_debug_file) {
  try {
    const std::string build_id = elf.BuildId();
    const std::string_view bytes = build_id.empty() ? "" : find_debug_file(build_id);
    if (!IsElf(bytes) || ElfFile(bytes).BuildId() != build_id) return {};
    return ElfFile(bytes).SymbolTable(ElfFile::kShtSymtab);
  } catch (const Error&) {
    return {};
  }
}

// Whether V8's last builtin ends in the last page of `copy`, as it does in a true copy of them.
bool BuiltinsEndWith(ElfPlacement copy, const ElfFile& elf) {
  SymbolCollector builtins;
  elf.AddSymbols(elf.SymbolTable(ElfFile::kShtSymtab), {0, copy.linked_start, UINT64_MAX, true},
                 builtins);
  const std::vector<Symbol> symbols = builtins.Finish().symbols;
  return !symbols.empty() && copy.linked_end - (symbols.back().start + symbols.back().size) < 4096;
}

}  // namespace

bool IsElf(std::string_view file) { return file.starts_with("\177ELF"); }

bool ReadElf(std::string_view file, const LoadedModule& module,
             const DebugFileLookup& find_debug_file, SymbolCollector& out) {
  const ElfFile elf(file);
  const ElfLayout layout = elf.Layout();
  std::vector<ElfPlacement> placements = PlaceElf(layout, module);
  if (placements.empty()) {
    const std::optional<ElfPlacement> copy = PlaceAsBuiltinsCopy(layout, module);
    if (!copy || !BuiltinsEndWith(*copy, elf)) return false;
    placements.push_back(*copy);
  }

  ElfSymbolTable full = elf.SymbolTable(ElfFile::kShtSymtab);
  const ElfSymbolTable dynamic = elf.SymbolTable(ElfFile::kShtDynsym);
  // The full table includes all dynamic symbols. If it is no larger, it was stripped, at least in
  // part.
  const auto is_stripped = [&] { return full.entries.size() <= dynamic.entries.size(); };
  if (is_stripped()) {
    const ElfSymbolTable debug = DebugSymbolTable(elf, find_debug_file);
    if (debug.entries.size() > full.entries.size()) full = debug;
  }
  for (const ElfPlacement& placement : placements) {
    elf.AddSymbols(full, placement, out);
    if (is_stripped()) elf.AddSymbols(dynamic, placement, out);
  }
  return true;
}

}  // namespace tickscope::internal
