#pragma once

#include <string>
#include <string_view>

namespace tickscope::internal {

// JavaScriptCore can print its bytecode listings only on standard error. This class tells their
// lines from those that the program writes there.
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
  int blanks_left_ = 0;  // How many more blank lines may still belong to the listing.
  // Inside a string constant that spans lines: the text that will end it. Otherwise empty.
  std::string_view awaited_;
};

// Sends the listings on this process's standard error to the file at `path`. The contract is that
// of DivertStandardError().
bool DivertJscListings(const std::string& path);

}  // namespace tickscope::internal
