#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tickscope::internal {

// Decides which lines of standard error are diverted.
struct StderrFilter {
  // Gets each whole line in turn, without its ending, and says whether to divert it. It may first
  // remove a prefix from the line, which is then passed on in any case.
  std::function<bool(std::string_view& line)> diverts;
  // Whether a line that is not yet whole may turn out to be diverted. If not, it is passed on after
  // a short wait, so that the user sees a prompt.
  std::function<bool(std::string_view start)> may_divert;
};

// From now on, the lines of this process's standard error that `filter` picks go to the file at
// `path`, and the rest goes where it went before. A separate process runs the filter, and ends when
// the last writer has gone. Call this just before exec, with no other thread running. Returns
// false, leaving standard error as it was, if it cannot.
bool DivertStandardError(const std::string& path, const StderrFilter& filter);

}  // namespace tickscope::internal
