#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// The busy time that it took to load one file.
struct ModuleTime {
  std::string_view file;
  std::string_view importer;  // Empty if not known.
  // The importer comes from the import statements, and not from a stack.
  bool is_importer_inferred = false;
  Weight self;   // To compile it and to run its top-level code.
  Weight total;  // With the modules that were loaded for it.
};

struct PackageTime {
  std::string name;
  std::string_view importer;  // Of its slowest module that is imported from outside it.
  uint64_t modules = 0;       // Those that have any time.
  Weight self;
  Weight total;
};

// The time until a program that goes on to wait for work has loaded its modules.
struct Startup {
  Micros end = 0;  // The latest of all threads'.
  Weight busy;
  Table<ViewFunctionId, Weight> own;  // Each function's own time within it.
};

struct ImportReport {
  std::vector<ModuleTime> modules;    // Slowest first. The entry script is not one.
  std::vector<PackageTime> packages;  // Slowest first.
  Weight imports;                     // The sum of the modules' `self`.
  Weight entry;                       // The entry script's own top-level code.
  Weight loader;                      // Node's loader, at work for no module that can be named.
  std::optional<Startup> startup;

  // Whether a summary should speak of the imports.
  bool is_notable(const View& view) const {
    return !modules.empty() && imports.amount >= 50'000 &&
           Share(imports, startup ? startup->busy : view.total) >= 0.1;
  }
};

// The view must measure time, and hold no merged profile, which has lost the order of its scripts.
ImportReport MeasureImports(const View& view);

}  // namespace tickscope::internal
