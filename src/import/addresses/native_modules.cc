#include "import/addresses/native_modules.h"

#include <algorithm>

#include "base/hash_map.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "base/turns.h"

namespace tickscope::internal {
namespace {

// Whether 64-bit Windows loads libraries at addresses with this upper half. It uses the first 8 GiB
// and the top of the address space, which ends at 8 TiB before Windows 8.1 and at 128 TiB since.
// V8's generated code lies elsewhere, and its low bits may match a library's by chance.
bool MayHoldWindowsLibrary(uint64_t upper_half) {
  return upper_half <= 1 || upper_half >> 4 == 0x7f || upper_half >> 4 == 0x7ff;
}

}  // namespace

NativeModules::NativeModules(ProfileBuilder& builder) : builder_(builder) {
  modules_.push_back({{}, builder_.InternCode(FunctionKind::kUnknown, kUnknownName)});
}

CodeId NativeModules::Add(const std::string& path, Mapping mapping, uint64_t slide,
                          bool starts_exclude_file_offset) {
  const auto [known, is_new] = by_path_.emplace(path, modules_.size());
  if (is_new) {
    const FunctionId function =
        builder_.InternFunction(FunctionKind::kLibrary, BaseName(path), path);
    modules_.push_back(
        {{path, {}, slide, starts_exclude_file_offset},
         builder_.profile().code.Add({.function = function, .address = mapping.start})});
  }
  Module& module = modules_[known->second];
  module.loaded.mappings.push_back(mapping);
  // A file with several executable segments is listed once for each, with one start and growing
  // ends.
  Range& range = by_start_[mapping.start];
  const bool is_anonymous = path.find_first_not_of("0123456789abcdef-") == std::string::npos;
  range = {range.row == module.row ? std::max(range.end, mapping.end) : mapping.end, module.row,
           !is_anonymous};
  return module.row;
}

// Ranges nest when Node moves part of its code to large pages. The moved part is listed without a
// file name, inside the range of the file to which it still belongs, so a file's range wins.
CodeId NativeModules::RowAt(uint64_t address) const {
  constexpr int kMostNested = 8;
  CodeId row = modules_.front().row;
  auto at = by_start_.upper_bound(address);
  for (int tried = 0; tried < kMostNested && at != by_start_.begin(); ++tried) {
    const Range& range = (--at)->second;
    if (address >= range.end) continue;
    if (range.is_file) return range.row;
    if (row == modules_.front().row) row = range.row;
  }
  return row;
}

void NativeModules::WidenCutRanges() {
  if (by_start_.empty() || by_start_.rbegin()->first > UINT32_MAX) return;
  Profile& profile = builder_.profile();
  const CodeId unknown = modules_.front().row;
  // For each library, the frames that it would have at each upper half.
  HashMap<CodeId, std::map<uint64_t, std::vector<FrameId>>> candidates;
  for (const Module& module : modules_) candidates[module.row];
  for (FrameId id : profile.frames.ids()) {
    const Frame& frame = profile.frames[id];
    if (!candidates.contains(frame.code)) continue;
    const uint64_t low = frame.offset & UINT32_MAX;
    for (const uint64_t address : {low, low + (uint64_t{1} << 32)}) {  // A range may cross 4 GiB.
      const CodeId row = RowAt(address);
      const uint64_t upper_half = (frame.offset - address) >> 32;
      if (row != unknown && MayHoldWindowsLibrary(upper_half))
        candidates[row][upper_half].push_back(id);
    }
  }
  for (Module& module : modules_) {
    const auto& by_half = candidates[module.row];
    const auto best = std::max_element(
        by_half.begin(), by_half.end(),
        [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
    if (best == by_half.end()) continue;
    const uint64_t shift = best->first << 32;
    for (const auto& [upper_half, frames] : by_half) {
      for (FrameId id : frames)
        profile.frames[id].code = upper_half == best->first ? module.row : unknown;
    }
    for (Mapping& mapping : module.loaded.mappings)
      mapping = {mapping.start + shift, mapping.end + shift};
    profile.code[module.row].address += shift;
  }
}

void NativeModules::NameFrames(SymbolSource* symbols, Notes& notes, unsigned jobs,
                               const std::function<void()>& meanwhile) {
  auto lookups = StartTask(jobs, [&] { return LookUp(symbols, notes); });
  if (meanwhile) meanwhile();
  for (const Lookup& lookup : lookups.get()) Apply(lookup);
}

std::vector<NativeModules::Lookup> NativeModules::LookUp(SymbolSource* symbols,
                                                         Notes& notes) const {
  std::vector<Lookup> lookups;
  HashMap<CodeId, size_t> by_row;
  for (const Module& module : modules_) {
    by_row[module.row] = lookups.size();
    lookups.push_back({&module});
  }
  const Table<FrameId, Frame>& frames = builder_.profile().frames;
  for (FrameId frame : frames.ids()) {
    const auto found = by_row.find(frames[frame].code);
    if (found == by_row.end()) continue;
    lookups[found->second].frames.push_back(frame);
    lookups[found->second].addresses.push_back(frames[frame].offset);
  }
  std::erase_if(lookups, [](const Lookup& lookup) { return lookup.frames.empty(); });
  // Busiest first, so that a note on missing binaries names the one that matters.
  RankBy(lookups, [](const Lookup& lookup) { return lookup.frames.size(); });
  for (auto& [module, unused, addresses, matches] : lookups) {
    std::sort(addresses.begin(), addresses.end());
    addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
    if (symbols != nullptr) matches = symbols->Find(module->loaded, addresses, notes);
    matches.symbol_indexes.resize(addresses.size(), SymbolMatches::kNone);
  }
  return lookups;
}

void NativeModules::Apply(const Lookup& lookup) {
  Profile& profile = builder_.profile();
  const auto& [module, frames, addresses, matches] = lookup;
  std::vector<CodeId> rows;
  rows.reserve(matches.symbols.size());
  for (const Symbol& symbol : matches.symbols) {
    const FunctionId function =
        builder_.InternFunction(FunctionKind::kNative, symbol.name, module->loaded.path);
    rows.push_back(
        profile.code.Add({.function = function, .address = symbol.start, .size = symbol.size}));
  }
  for (FrameId id : frames) {
    Frame& frame = profile.frames[id];
    const uint32_t symbol = matches.symbol_indexes[CountAtOrBelow(addresses, frame.offset) - 1];
    if (symbol != SymbolMatches::kNone) frame.code = rows[symbol];
    frame.offset -= profile.code[frame.code].address;
  }
}

std::vector<LoadedModule> NativeModules::List() const {
  std::vector<LoadedModule> list;
  for (size_t i = 1; i < modules_.size(); ++i) list.push_back(modules_[i].loaded);
  return list;
}

}  // namespace tickscope::internal
