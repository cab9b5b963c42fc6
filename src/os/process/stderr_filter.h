#pragma once

#include <string>
#include <string_view>

namespace tickscope::internal {

// Decides which lines of standard error are diverted.
class StderrFilter {
 public:
  virtual ~StderrFilter() = default;

  // Gets each whole line in turn, without its ending, and says whether to divert it. It may first
  // remove a prefix from the line, which is then passed on in any case.
  virtual bool Diverts(std::string_view& line) = 0;
  // Whether a line that is not yet whole may turn out to be diverted. If not, it is passed on after
  // a short wait, so that the user sees a prompt.
  virtual bool MayDivert(std::string_view start) const = 0;
};

// From now on, the lines of this process's standard error that `filter` picks go to the file at
// `path`, and the rest goes where it went before. A separate process runs the filter, and ends when
// the last writer has gone. Call this just before exec, with no other thread running. Returns
// false, leaving standard error as it was, if it cannot.
bool DivertStandardError(const std::string& path, StderrFilter& filter);

}  // namespace tickscope::internal
