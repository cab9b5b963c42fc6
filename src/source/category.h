#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/vocabulary.h"

namespace tickscope::internal {

// The broad kind of work that a function or sample stands for. Reports group and colour by it.
enum class Category : uint8_t {
  kApp,
  kDependency,
  kRuntime,
  kWasm,
  kRegExp,
  kNative,
  kGc,
  kCompile,
  kUnknown
};
inline constexpr std::array<std::string_view, 9> kCategoryNames = {
    "app", "dependency", "runtime", "wasm", "regexp", "native", "gc", "compile", "unknown"};

constexpr std::string_view NameOf(Category category) { return kCategoryNames[Index(category)]; }

// Whether `file` is one of the runtime's built-in modules. Most have a prefix such as "node:", but
// before Node 16, and in V8 itself, some have bare names such as "fs.js".
bool IsRuntimeFile(std::string_view file);

// Whether `file` is a part of Node's loaders of CommonJS and ES modules.
bool IsModuleLoaderFile(std::string_view file);

// Classifies a function by its kind and, for JavaScript, by its file. Never returns kGc or
// kCompile, because only a sample's VM state can show those.
Category CategoryOfFunction(FunctionKind kind, std::string_view file);

// A sample has the category of its innermost function, `leaf`, unless the engine was collecting
// garbage or compiling.
constexpr Category CategoryOfSample(VmState state, Category leaf) {
  if (state == VmState::kGc) return Category::kGc;
  const bool compiling = state == VmState::kParser || state == VmState::kBytecodeCompiler ||
                         state == VmState::kCompiler;
  return compiling ? Category::kCompile : leaf;
}

// The package that a file belongs to, whether it was installed or is imported by its URL.
struct Package {
  std::string name;  // "lodash" or "@scope/name". Empty if the file is in no package.
  size_t start = 0;  // The index in the file's path at which that name starts.
  bool is_in_node_modules = false;  // As opposed to Deno's cache, a server, or no package.
};

Package FindPackage(std::string_view file);
inline std::string PackageOf(std::string_view file) { return FindPackage(file).name; }

}  // namespace tickscope::internal
