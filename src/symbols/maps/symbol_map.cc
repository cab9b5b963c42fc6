// The symbol sources behind --symbols, which take all names from one perf map or MSVC map.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/io/input.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "symbols/collecting_source.h"
#include "symbols/maps/msvc_map.h"
#include "symbols/maps/perf_map.h"
#include "symbols/module_paths.h"
#include "symbols/symbol_source.h"

namespace tickscope::internal {
namespace {

class PerfMapSource final : public SymbolSource {
 public:
  PerfMapSource(std::string text, const std::string& path)
      : text_(std::move(text)), symbols_(ParsePerfMap(text_, path)) {}

  SymbolMatches Find(const LoadedModule& /*module*/, std::span<const uint64_t> addresses,
                     Notes& /*notes*/) override {
    SymbolCollector collector(addresses);
    for (const RawSymbol& symbol : symbols_) collector.Add(symbol);
    return collector.Finish();
  }

  std::vector<Symbol> List(const LoadedModule& module, Notes& /*notes*/) override {
    SymbolCollector collector;
    for (const RawSymbol& symbol : symbols_) {
      const auto holds_symbol = [&](const Mapping& mapping) {
        return symbol.start >= mapping.start && symbol.start < mapping.end;
      };
      if (module.mappings.empty() || AnyOf(module.mappings, holds_symbol)) {
        collector.Add(symbol);
      }
    }
    return collector.Finish().symbols;
  }

 private:
  const std::string text_;
  const std::vector<RawSymbol> symbols_;
};

// Ignores the case of ASCII letters, as Windows does in file names.
bool SameFileName(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](char x, char y) { return lower(x) == lower(y); });
}

class MsvcMapSource final : public CollectingSource {
 public:
  MsvcMapSource(std::string text, const std::string& path, IsolatedRunner run_isolated)
      : CollectingSource(std::move(run_isolated)),
        text_(std::move(text)),
        path_(path),
        map_(ParseMsvcMap(text_, path)) {}

 private:
  // A map applies to the module that is named by the map's first line or by its file name. If it
  // lacks that line, it also applies to any .exe.
  bool IsFor(std::string_view module_path) const {
    const std::string_view stem = WithoutExtension(BaseName(module_path));
    if (stem.empty()) return false;
    return SameFileName(stem, map_.module_name) ||
           SameFileName(stem, WithoutExtension(BaseName(path_))) ||
           (map_.module_name.empty() &&
            SameFileName(BaseName(module_path).substr(stem.size()), ".exe"));
  }

  void Read(const LoadedModule& module, SymbolCollector& out, Notes& notes) override {
    if (IsFor(module.path) && !AddMsvcFunctions(map_, module, out)) {
      notes.Add("binary-mismatch",
                fmt::format("{} is not for the build of {} that was profiled, so its functions "
                            "have no names. Give --symbols the map that was linked with it.",
                            path_, module.path));
    }
  }

  const std::string text_;
  const std::string path_;
  const MsvcMap map_;
};

// Reads the file as a stream, so that it may be a pipe.
std::string ReadMapText(const Files& files, const std::string& path) {
  const auto failure = [&](std::string_view cause) {
    return Error(
        "{}: {}. Give a perf map, as `tickscope symbols` writes, or an MSVC "
        "linker map.",
        path, cause);
  };
  Input input(files, path);
  std::string text;
  char block[1 << 16];
  while (const size_t count = input.Read(block, sizeof(block))) {
    if (std::string_view(block, count).find('\0') != std::string_view::npos) {
      throw failure("this is not UTF-8 text");
    }
    if (text.size() + count > kMaxTotalNameBytes) throw failure("this is larger than 512 MiB");
    text.append(block, count);
  }
  return text;
}

}  // namespace

std::unique_ptr<SymbolSource> ParseSymbolMap(std::string text, const std::string& path,
                                             IsolatedRunner run_isolated) {
  const size_t line_count = std::count(text.begin(), text.end(), '\n') + 1;
  if (text.size() + line_count * sizeof(RawSymbol) > kMaxTotalNameBytes) {
    throw Error(path + ": its symbols take more than 512 MiB. Give a map of one process only.");
  }
  if (IsMsvcMap(text)) {
    return std::make_unique<MsvcMapSource>(std::move(text), path, std::move(run_isolated));
  }
  return std::make_unique<PerfMapSource>(std::move(text), path);
}

std::unique_ptr<SymbolSource> OpenSymbolMap(const Files& files, const std::string& path,
                                            IsolatedRunner run_isolated) {
  return ParseSymbolMap(ReadMapText(files, path), path, std::move(run_isolated));
}

}  // namespace tickscope::internal
