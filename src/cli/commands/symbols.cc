#include <algorithm>
#include <tuple>

#include "base/lists.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "symbols/maps/perf_map.h"

namespace tickscope::internal {
namespace {

// The native symbols that the profile's ticks were resolved to, by address and each once.
std::vector<Symbol> SampledSymbols(const Profile& profile) {
  std::vector<Symbol> symbols;
  for (const Code& code : profile.code) {
    const Function& function = profile.functions[code.function];
    if (function.kind == FunctionKind::kNative && code.label.type == StringId::kEmpty &&
        code.size > 0 && code.address != 0) {
      symbols.push_back({code.address, code.size, std::string(profile.strings[function.name])});
    }
  }
  const auto key = [](const Symbol& symbol) {
    return std::tie(symbol.start, symbol.size, symbol.name);
  };
  SortBy(symbols, key);
  symbols.erase(std::unique(symbols.begin(), symbols.end(),
                            [&](const Symbol& a, const Symbol& b) { return key(a) == key(b); }),
                symbols.end());
  return symbols;
}

int RunSymbols(Session& session) {
  const std::vector<Symbol> symbols = SampledSymbols(
      session.Load(session.InputFiles(),
                   {.keep_source = false, .keep_all_code = true, .uses_exact_stacks = false}));
  if (symbols.empty())
    session.notes().Add("no-native-addresses", "no tick has both a native address and a symbol");
  if (!session.wants_json()) {
    WritePerfMap(symbols, session.output());
    return 0;
  }
  session.Print([&](ResultWriter& out) {
    ResultTable table(out, {.key = "rows"});
    for (const Symbol& symbol : symbols) {
      table.Row()
          .Field("name", symbol.name)
          .Field("start", fmt::format("0x{:x}", symbol.start))
          .Field("size", symbol.size);
    }
    table.End();
  });
  return 0;
}

}  // namespace

Command SymbolsCommand() {
  return {.name = "symbols",
          .answers = "The native symbols that a log needs, as a perf map",
          .description =
              "Run this where the log was recorded, and give its output to --symbols on a machine "
              "that lacks the binaries. "
              "The map serves the whole log, whatever the filters say.",
          .examples = {{"tickscope symbols v8.log -o v8.map", "On the server"},
                       {"tickscope v8.log --symbols v8.map", "On the laptop"}},
          .run = RunSymbols};
}

}  // namespace tickscope::internal
