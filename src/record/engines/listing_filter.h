#pragma once

#include <string_view>

#include "os/process/stderr_filter.h"

namespace tickscope::internal {

// JavaScriptCore can print its bytecode listings only on standard error. This class tells their
// lines from those that the program writes there.
class JscListingRecogniser final : public StderrFilter {
 public:
  // Takes each line in turn, without its ending. If text of the program comes before a listing on
  // the same line, removes that text from `line`.
  bool Diverts(std::string_view& line) override;

  // Whether a line that is not yet whole may turn out to be the listing's.
  bool MayDivert(std::string_view start) const override;

 private:
  enum class Part { kOutside, kBetween, kInstructions, kTable };
  bool Continues(std::string_view line);

  Part part_ = Part::kOutside;
  int blanks_left_ = 0;  // How many more blank lines may still belong to the listing.
  // Inside a string constant that spans lines: the text that will end it. Otherwise empty.
  std::string_view awaited_;
};

}  // namespace tickscope::internal
