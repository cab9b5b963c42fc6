#pragma once

#include <vector>

#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

// A line of the app, with all the time that it causes outside the app's other functions.
struct AppLine {
  ViewFunctionId function{};
  std::string_view file;
  uint32_t line = 0;  // 0 if the engine gave none.
  Weight charged;
  // The heaviest of the builtins, regular expressions, and functions of dependencies or the runtime
  // that this line calls, if together they take over half of that time.
  ViewFunctionId callee = kNo<ViewFunctionId>;
  Weight in_callee;
};

// The few heaviest lines, heaviest first. There are none unless one of them has a `callee`, since
// the hot lines then say the same.
std::vector<AppLine> FindAppLines(const View& view, SourceReader& sources);

}  // namespace tickscope::internal
