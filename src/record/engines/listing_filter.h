#pragma once

#include <string>
#include <string_view>

namespace tickscope::internal {

// JavaScriptCore prints bytecode on standard error, and nowhere else. This tells those lines from
// the program's own.
class JscListingRecogniser {
 public:
  // Takes each line in turn, without its ending. If text of the program comes before a listing on
  // the same line, removes that text from `line`.
  bool IsListing(std::string_view& line);

  // Whether a line that is not yet whole may turn out to be the listing's.
  bool MayBeListing(std::string_view start) const;

 private:
  enum class Part { kOutside, kBetween, kInstructions, kTable };
  bool Continues(std::string_view line);

  Part part_ = Part::kOutside;
  int blanks_left_ = 0;
  std::string_view awaited_;  // What ends a string constant that spans lines.
};

// From now on, listings on this process's standard error go to `path` and the rest goes where it
// went. A process of its own does that, and ends with the last writer. Call it just before exec.
// Returns false, having changed nothing, if it cannot.
bool DivertJscListings(const std::string& path);

}  // namespace tickscope::internal
