#pragma once

#include <map>
#include <span>
#include <string>

#include "symbols/symbol_source.h"

namespace tickscope::internal {

// Turns linkers' names into readable ones: C++ and Rust as `nm -C` prints them, MSVC's without
// their types. A name that is not understood, or would take too much time or memory, stays as it
// is.
class Demangler {
 public:
  void Demangle(std::span<Symbol> symbols);

 private:
  void DemangleRisky(std::span<std::string* const> names);

  std::map<std::string, std::string> risky_names_;  // From mangled to readable.
  int failed_children_ = 0;
};

}  // namespace tickscope::internal
