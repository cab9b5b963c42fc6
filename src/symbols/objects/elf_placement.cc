#include "symbols/objects/elf_placement.h"

#include <algorithm>
#include <optional>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

// Each placement costs a pass over the symbol table.
constexpr size_t kMaxPlacements = 64;

// A run is a stretch of whole pages of code that the kernel can show as one mapping. The addresses
// here are the linked ones.
struct PageRun {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t file_origin = 0;  // Where offset 0 would be if the whole file were mapped like this.
};

// A run that the process had in memory `bias` bytes above its linked address.
struct LoadedRun {
  PageRun run;
  uint64_t bias = 0;
  bool is_partial_copy = false;
};

std::vector<PageRun> PageRuns(std::span<const CodeSegment> segments, uint64_t page_bytes) {
  std::vector<PageRun> runs;
  for (const CodeSegment& segment : segments) {
    const PageRun run{segment.linked_address & -page_bytes,
                      (segment.linked_address + segment.size + page_bytes - 1) & -page_bytes,
                      segment.linked_address - segment.file_offset};
    if (!runs.empty() && runs.back().file_origin == run.file_origin &&
        runs.back().end >= run.start) {
      runs.back().end = run.end;
    } else {
      runs.push_back(run);
    }
  }
  return runs;
}

bool IsPieceOf(const LoadedRun& loaded, Mapping mapping, bool start_excludes_offset) {
  const uint64_t start = mapping.start - loaded.bias;
  const uint64_t end = mapping.end - loaded.bias;
  return end > loaded.run.start && end <= loaded.run.end &&
         (start_excludes_offset ? start == loaded.run.file_origin : start >= loaded.run.start);
}

// One mapping can fit several runs, if they are equally long or end in the same page of the file.
// The segments of one load all have the same bias, so keep the candidate whose bias most others
// share. On a tie, keep none.
std::vector<LoadedRun> WithoutRivals(const std::vector<LoadedRun>& candidates) {
  const auto support = [&](const LoadedRun& loaded) {
    return std::count_if(candidates.begin(), candidates.end(),
                         [&](const LoadedRun& other) { return other.bias == loaded.bias; });
  };
  std::vector<LoadedRun> winners;
  for (const LoadedRun& loaded : candidates) {
    const auto is_rival = [&](const LoadedRun& other) {
      return other.bias != loaded.bias &&
             other.run.end + other.bias == loaded.run.end + loaded.bias &&
             support(other) >= support(loaded);
    };
    if (!AnyOf(candidates, is_rival)) winners.push_back(loaded);
  }
  return winners;
}

// Finds the runs that were mapped whole: a mapping starts at the run's start, and one ends at its
// end.
std::vector<LoadedRun> FindWholeRuns(std::span<const PageRun> runs, bool has_fixed_address,
                                     const LoadedModule& module) {
  std::vector<uint64_t> starts;
  starts.reserve(module.mappings.size());
  for (const Mapping& mapping : module.mappings) starts.push_back(mapping.start);
  std::sort(starts.begin(), starts.end());

  std::vector<LoadedRun> whole;
  for (const PageRun& run : runs) {
    for (const Mapping& last_piece : module.mappings) {
      const uint64_t bias = last_piece.end - run.end;
      const bool fits = module.starts_exclude_file_offset
                            ? last_piece.start == run.file_origin + bias
                            : std::binary_search(starts.begin(), starts.end(), run.start + bias);
      const auto is_same = [&](const LoadedRun& known) {
        return known.bias == bias && known.run.start == run.start;
      };
      if (fits && (bias == 0 || !has_fixed_address) && whole.size() < kMaxPlacements &&
          !AnyOf(whole, is_same)) {
        whole.push_back({run, bias});
      }
    }
  }
  return WithoutRivals(whole);
}

std::optional<LoadedRun> AsPartialCopy(std::span<const PageRun> runs, Mapping mapping) {
  for (PageRun run : runs) {
    const uint64_t bias = mapping.start - run.file_origin;
    if (!IsPieceOf({run, bias}, mapping, true)) continue;
    run.end = mapping.end - bias;
    return LoadedRun{run, bias, true};
  }
  return std::nullopt;
}

// Explains every mapping as a piece of a whole run, or as a partial copy of one. Returns nothing if
// some mapping is neither.
std::vector<LoadedRun> FitRuns(std::span<const PageRun> runs, bool has_fixed_address,
                               const LoadedModule& module) {
  std::vector<LoadedRun> loaded = FindWholeRuns(runs, has_fixed_address, module);
  const size_t whole_count = loaded.size();
  if (whole_count == 0) return {};
  for (const Mapping& mapping : module.mappings) {
    const auto holds_mapping = [&](const LoadedRun& run) {
      return IsPieceOf(run, mapping, module.starts_exclude_file_offset);
    };
    if (AnyOf(loaded, holds_mapping)) continue;
    if (!module.starts_exclude_file_offset) return {};
    const std::optional<LoadedRun> copy = AsPartialCopy(runs, mapping);
    const auto has_same_bias = [&](const LoadedRun& run) { return run.bias == copy->bias; };
    // A copy lies at another address than the original. A mapping with the bias of a whole run is
    // instead a segment that ends in the wrong place, so the file is another build.
    if (!copy || std::any_of(loaded.begin(), loaded.begin() + whole_count, has_same_bias))
      return {};
    if (loaded.size() < kMaxPlacements) loaded.push_back(*copy);
  }
  return loaded;
}

std::vector<ElfPlacement> JoinByBias(std::span<const LoadedRun> loaded) {
  std::vector<ElfPlacement> placements;
  for (const LoadedRun& next : loaded) {
    const auto same = std::find_if(placements.begin(), placements.end(),
                                   [&](const ElfPlacement& old) { return old.bias == next.bias; });
    if (same == placements.end()) {
      placements.push_back({next.bias, next.run.start, next.run.end, next.is_partial_copy});
    } else {
      same->linked_start = std::min(same->linked_start, next.run.start);
      same->linked_end = std::max(same->linked_end, next.run.end);
    }
  }
  return placements;
}

}  // namespace

std::vector<ElfPlacement> PlaceElf(const ElfLayout& layout, const LoadedModule& module) {
  for (const uint64_t page_bytes : {4 << 10, 16 << 10, 64 << 10}) {
    const std::vector<LoadedRun> loaded =
        FitRuns(PageRuns(layout.segments, page_bytes), layout.has_fixed_address, module);
    if (!loaded.empty()) return JoinByBias(loaded);
    if (!layout.may_have_large_pages) break;
  }
  return {};
}

std::optional<ElfPlacement> PlaceAsBuiltinsCopy(const ElfLayout& layout,
                                                const LoadedModule& module) {
  if (module.mappings.size() != 1 || !module.starts_exclude_file_offset) return std::nullopt;
  const std::optional<LoadedRun> copy =
      AsPartialCopy(PageRuns(layout.segments, 4 << 10), module.mappings.front());
  if (!copy) return std::nullopt;
  return ElfPlacement{copy->bias, copy->run.start, copy->run.end, true};
}

}  // namespace tickscope::internal
