#include "toolchain.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "os/files/real_files.h"
#include "os/isolated_work.h"

namespace tickscope::internal {
namespace {

// Debian keeps some of LLVM's programs, under their plain names, only beside the real clang.
constexpr std::string_view kToolPath =
    R"sh(PATH="$PATH:$(dirname "$(realpath "$(command -v clang)" 2>/dev/null)")"; export LC_ALL=C; )sh";

}  // namespace

std::string FirstMissingTool(std::initializer_list<std::string_view> tools) {
  for (const std::string_view tool : tools) {
    if (std::system(fmt::format("{}command -v {} >/dev/null", kToolPath, tool).c_str()) != 0) {
      return std::string(tool);
    }
  }
  return {};
}

std::string BinaryTest::Shell(const std::string& command) const {
  const std::string script =
      fmt::format("{}cd '{}' && ({}) >stdout 2>stderr", kToolPath, folder.path(), command);
  if (std::system(script.c_str()) != 0)
    throw std::runtime_error(command + ": " + Contents("stderr"));
  return Contents("stdout");
}

std::string BinaryTest::Contents(std::string_view name) const {
  return RealFiles().ReadWhole(folder.PathOf(name)).value();
}

std::vector<std::string> BinaryTest::Names(const LoadedModule& module,
                                           const std::vector<uint64_t>& addresses) {
  return NamesAt(*OpenBinaries(RealFiles(), search, RunInChildProcess), module, addresses, notes);
}

std::vector<std::string> BinaryTest::NoteKinds() const {
  std::vector<std::string> kinds;
  for (const Note& note : notes.all()) kinds.push_back(note.kind);
  return kinds;
}

std::vector<std::string> NamesAt(SymbolSource& source, const LoadedModule& module,
                                 const std::vector<uint64_t>& addresses, Notes& notes) {
  std::vector<uint64_t> sorted = addresses;
  std::sort(sorted.begin(), sorted.end());
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  const SymbolMatches matches = source.Find(module, sorted, notes);
  std::vector<std::string> names;
  for (const uint64_t address : addresses) {
    const auto at = std::lower_bound(sorted.begin(), sorted.end(), address);
    const uint32_t index = matches.symbol_indexes.at(at - sorted.begin());
    names.push_back(index == SymbolMatches::kNone ? "-" : matches.symbols.at(index).name);
  }
  return names;
}

uint64_t HexAfter(std::string_view text, std::string_view label) {
  const size_t at = text.find(label);
  if (at == std::string_view::npos)
    throw std::runtime_error(fmt::format("no {} in {}", label, text));
  return std::stoull(std::string(text.substr(at + label.size(), 64)), nullptr, 16);
}

}  // namespace tickscope::internal
