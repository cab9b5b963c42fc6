#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/io/files.h"
#include "base/notes.h"

// The way into this layer: it names native addresses, from binaries or from a symbol map.

namespace tickscope::internal {

// An executable mapping of a file, as the log gave it. Addresses are the profiled process's.
struct Mapping {
  uint64_t start = 0;
  uint64_t end = 0;
};

// A file that the profiled process had loaded. An empty path stands for addresses in no library.
struct LoadedModule {
  std::string path;
  std::vector<Mapping> mappings;
  uint64_t slide = 0;  // macOS: the distance from the linked address to the loaded one.
  // Whether each mapping's start is logged with its file offset subtracted, as V8 6.4 and later do
  // on Linux.
  bool starts_exclude_file_offset = true;
};

struct Symbol {
  uint64_t start = 0;  // In the profiled process.
  uint64_t size = 0;
  std::string name;  // Demangled.
};

struct SymbolMatches {
  static constexpr uint32_t kNone = UINT32_MAX;
  std::vector<Symbol> symbols;           // Only those that cover an address that was asked for.
  std::vector<uint32_t> symbol_indexes;  // One per address: an index into `symbols`, or kNone.
};

// Gives names to native addresses. Several threads may use one source at once, each with its own
// notes, and no answer depends on what was asked before.
class SymbolSource {
 public:
  virtual ~SymbolSource() = default;

  // Finds the innermost symbol over each of `addresses`, which are sorted and distinct. A file
  // that is missing, damaged or not the profiled one gives a note and no symbols.
  virtual SymbolMatches Find(const LoadedModule& module, std::span<const uint64_t> addresses,
                             Notes& notes) = 0;

  // Every function of the module, sorted by address.
  virtual std::vector<Symbol> List(const LoadedModule& module, Notes& notes) = 0;
};

struct BinarySearchPaths {
  std::string target_root;  // Where copies of another machine's binaries are.
  std::string apk_library;  // Stands in for every module named *.apk.
  std::string debug_root = "/usr/lib/debug";
  // If set, says where the user has put the file that a log calls by this path, or nothing.
  std::function<std::optional<std::string>(std::string_view)> relocate;
};

// Runs steps that may never end, and returns the results of those before the first that failed.
// RunInChildProcess() in os/isolated_work.h is one, and gives the full contract. Without a runner,
// the few C++ names that could stall the demangler stay mangled.
using IsolatedRunner = std::function<std::vector<std::string>(
    size_t step_count, std::chrono::microseconds cpu_per_step,
    const std::function<std::optional<std::string>(size_t)>& step)>;

// Reads the binaries that modules name: ELF, Mach-O, PE, or an MSVC map beside a PE file.
std::unique_ptr<SymbolSource> OpenBinaries(const Files& files, BinarySearchPaths paths,
                                           IsolatedRunner run_isolated = {});

// Reads one perf map or MSVC map, and opens no binary. Throws Error if it is neither.
std::unique_ptr<SymbolSource> OpenSymbolMap(const Files& files, const std::string& path,
                                            IsolatedRunner run_isolated = {});

// Does what OpenSymbolMap() does, for a file that has been read. `text` has no byte order mark.
std::unique_ptr<SymbolSource> ParseSymbolMap(std::string text, const std::string& path,
                                             IsolatedRunner run_isolated = {});

}  // namespace tickscope::internal
