#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "symbols/symbol_source.h"

namespace tickscope::internal {

// Turns linkers' names into readable ones: C++ and Rust names as `nm -C` prints them, and MSVC
// names without their types. A name stays as it is if it is not understood, or would take too much
// time or memory.
//
// A C++ name is called risky if IsCheapToDemangle() cannot bound its cost. Risky names are
// demangled only through `run_isolated`, and stay mangled if that is empty.
class Demangler {
 public:
  explicit Demangler(IsolatedRunner run_isolated = {}) : run_isolated_(std::move(run_isolated)) {}

  // Any thread may call this. The result does not depend on earlier calls.
  void Demangle(std::span<Symbol> symbols);

 private:
  void DemangleRisky(std::span<std::string* const> names);
  void TryInIsolation(std::span<std::string* const> names);

  const IsolatedRunner run_isolated_;
  std::mutex mutex_;
  // The risky names that were tried, each with its readable form, or with nothing if it failed.
  std::map<std::string, std::optional<std::string>> tried_;
};

}  // namespace tickscope::internal
