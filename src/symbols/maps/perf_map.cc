#include "symbols/maps/perf_map.h"

#include <optional>

#include "base/error.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "symbols/maps/words.h"

namespace tickscope::internal {

std::vector<RawSymbol> ParsePerfMap(std::string_view text, std::string_view file_name) {
  std::vector<RawSymbol> symbols;
  for (uint64_t line_number = 1; !text.empty(); ++line_number) {
    std::string_view line = TakeLine(text);
    if (Trim(line).empty()) continue;
    const std::optional<uint64_t> start = ParseHex(TakeWord(line));
    const std::optional<uint64_t> size = ParseHex(TakeWord(line));
    if (!start || !size || line.empty() || *size > UINT64_MAX - *start) {
      throw Error(
          "{}:{}: expected `START SIZE name`, with the numbers in hex. Give a perf map, as "
          "`tickscope symbols` writes, or an MSVC linker map.",
          file_name, line_number);
    }
    symbols.push_back({*start, *size, line});
  }
  return symbols;
}

void WritePerfMap(std::span<const Symbol> symbols, Sink& out) {
  for (const Symbol& symbol : symbols) {
    const std::string name = Printable(symbol.name);
    if (!Trim(name).empty()) out.Print("{:x} {:x} {}\n", symbol.start, symbol.size, name);
  }
}

}  // namespace tickscope::internal
