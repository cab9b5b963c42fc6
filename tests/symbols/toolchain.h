#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/scratch_folder.h"
#include "symbols/symbol_source.h"

// Skips the test, and says why, unless all the programs are installed.
#define REQUIRE_TOOLS(...)                                                           \
  if (const std::string missing = FirstMissingTool({__VA_ARGS__}); !missing.empty()) \
  GTEST_SKIP() << missing << " is not installed"

namespace tickscope::internal {

std::string FirstMissingTool(std::initializer_list<std::string_view> tools);

// A test that builds binaries in a folder of its own.
class BinaryTest : public testing::Test {
 protected:
  // Runs a shell command in the folder and returns its output. Throws if it fails.
  std::string Shell(const std::string& command) const;

  std::string Contents(std::string_view name) const;

  // The name at each address, or "-" where there is none.
  std::vector<std::string> Names(const LoadedModule& module,
                                 const std::vector<uint64_t>& addresses);

  std::vector<std::string> NoteKinds() const;

  ScratchFolder folder;
  BinarySearchPaths search{.debug_root = folder.PathOf("debug")};
  Notes notes;
};

// The name at each address, in any order, or "-" where there is none.
std::vector<std::string> NamesAt(SymbolSource& source, const LoadedModule& module,
                                 const std::vector<uint64_t>& addresses, Notes& notes);

// The hex number that comes next after `label` in a tool's output.
uint64_t HexAfter(std::string_view text, std::string_view label);

}  // namespace tickscope::internal
