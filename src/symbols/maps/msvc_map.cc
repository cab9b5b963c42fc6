#include "symbols/maps/msvc_map.h"

#include <map>
#include <utility>

#include "base/error.h"
#include "base/text/strings.h"
#include "symbols/boundaries.h"
#include "symbols/maps/words.h"

namespace tickscope::internal {
namespace {

// A place such as "0001:00000a20". The entries of section 0 are constants, not addresses.
struct SectionOffset {
  uint64_t section = 0;
  uint64_t offset = 0;
};

struct MapEntry {
  SectionOffset place;
  uint64_t address = 0;
  std::string_view name;
  Binding binding = Binding::kGlobal;
};

// A map as its lines give it.
struct MapListing {
  std::optional<uint64_t> preferred_address;
  std::map<uint64_t, uint64_t> code_sizes;  // By section.
  std::vector<MapEntry> entries;
};

constexpr std::string_view kPublicsHeading = "Publics by Value";

std::optional<SectionOffset> ParseSectionOffset(std::string_view word) {
  const std::optional<uint64_t> section = ParseHex(TakeUntil(word, ':'));
  const std::optional<uint64_t> offset = ParseHex(word);
  if (!section || !offset) return std::nullopt;
  return SectionOffset{*section, *offset};
}

// Reads a line above the symbols, such as " 0001:00000000 000ac902H .text$mn CODE".
void ReadHeaderLine(std::string_view line, MsvcMap& map, MapListing& listing) {
  if (ConsumePrefix(line, "Timestamp is ")) {
    map.timestamp = ParseHex(TakeWord(line));
  } else if (ConsumePrefix(line, "Preferred load address is ")) {
    listing.preferred_address = ParseHex(TakeWord(line));
  } else if (const std::optional<SectionOffset> place = ParseSectionOffset(TakeWord(line))) {
    std::string_view length = TakeWord(line);
    if (!line.ends_with("CODE")) return;
    uint64_t& size = listing.code_sizes[place->section];
    size = std::max(size, place->offset + ParseHex(TakeUntil(length, 'H')).value_or(0));
  }
}

// The address that the image was linked for. An excerpt of a map may lack the line that gives it.
// It can then be inferred: an image starts at a multiple of 64 KiB, and its first section starts
// less than 64 KiB after that.
uint64_t PreferredAddress(const MapListing& listing) {
  if (listing.preferred_address) return *listing.preferred_address;
  uint64_t first_section = UINT64_MAX;
  for (const MapEntry& entry : listing.entries) {
    first_section = std::min(first_section, entry.address - entry.place.offset);
  }
  return first_section & ~uint64_t{0xffff};
}

void KeepFunctions(const MapListing& listing, MsvcMap& map) {
  const uint64_t base = PreferredAddress(listing);
  std::vector<uint64_t> starts;
  starts.reserve(listing.entries.size());
  for (const MapEntry& entry : listing.entries) starts.push_back(entry.address - base);
  const Boundaries boundaries(std::move(starts));
  for (const MapEntry& entry : listing.entries) {
    const uint64_t start = entry.address - base;
    uint64_t limit = UINT32_MAX;  // Without a table of sections, everything may be code.
    if (!listing.code_sizes.empty()) {
      const auto code = listing.code_sizes.find(entry.place.section);
      if (code == listing.code_sizes.end()) continue;
      limit = start - entry.place.offset + code->second;
    }
    const uint64_t size = boundaries.SizeAt(start, limit);
    if (size == 0) continue;
    map.functions.push_back({start, size, entry.name, entry.binding});
    map.min_image_size = std::max(map.min_image_size, start + 1);
  }
}

}  // namespace

bool IsMsvcMap(std::string_view text) {
  // Only a short table of sections comes before this heading, so the first megabyte is enough. A
  // perf map cannot match, because each of its lines starts with two numbers.
  for (text = text.substr(0, 1 << 20); !text.empty();) {
    std::string_view line = TakeLine(text);
    if (TakeWord(line) == "Address" && line.starts_with(kPublicsHeading)) return true;
  }
  return false;
}

MsvcMap ParseMsvcMap(std::string_view text, std::string_view file_name) {
  MsvcMap map;
  MapListing listing;
  std::optional<Binding> binding;  // That of the current list of symbols; none in the header.
  for (uint64_t line_number = 1; !text.empty(); ++line_number) {
    std::string_view line = Trim(TakeLine(text));
    if (Contains(line, kPublicsHeading)) {
      binding = Binding::kGlobal;
    } else if (line == "Static symbols") {
      binding = Binding::kLocal;
    } else if (!binding) {
      if (line_number == 1 && !Contains(line, ":") && !Contains(line, "  ")) map.module_name = line;
      ReadHeaderLine(line, map, listing);
    } else if (line == "Exports" || line.starts_with("Line numbers for")) {
      break;
    } else if (const std::optional<SectionOffset> place = ParseSectionOffset(TakeWord(line))) {
      const std::string_view name = TakeWord(line);
      const std::optional<uint64_t> address = ParseHex(TakeWord(line));
      if (!address) {
        throw Error(
            "{}:{}: expected `SECTION:OFFSET name ADDRESS`. Give the map as "
            "`link /map` wrote it.",
            file_name, line_number);
      }
      if (place->section != 0) listing.entries.push_back({*place, *address, name, *binding});
    }
  }
  KeepFunctions(listing, map);
  return map;
}

bool MsvcMapFits(const MsvcMap& map, const LoadedModule& module) {
  return !module.mappings.empty() &&
         module.mappings.front().end - module.mappings.front().start >= map.min_image_size;
}

bool AddMsvcFunctions(const MsvcMap& map, const LoadedModule& module, SymbolCollector& out) {
  if (!MsvcMapFits(map, module)) return false;
  const Mapping image = module.mappings.front();
  const uint64_t image_size = image.end - image.start;
  for (RawSymbol function : map.functions) {
    function.size = std::min(function.size, image_size - function.start);
    function.start += image.start;
    out.Add(function);
  }
  return true;
}

}  // namespace tickscope::internal
