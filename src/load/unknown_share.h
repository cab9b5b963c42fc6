#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/notes.h"
#include "model/profile.h"

namespace tickscope::internal {

// Tells the user when more than a few percent of a profile ran in code that has no name, with the
// likely cause and the remedy. It serves every format: an importer need only give such code the
// kind kUnknown, or kLibrary if its file is known.
class UnknownShare {
 public:
  // Counts one imported profile, before it is merged with others. `notes` are its importer's, which
  // may already give the cause.
  void Add(const Profile& part, const Notes& notes);

  // Adds at most one note, about all that was counted.
  void Report(Notes& notes) const;

  static constexpr size_t kCauseCount = 9;

 private:
  struct Tally {
    double amount = 0;
    uint64_t ticks = 0;
    // The input with the largest part of `amount`, and that part.
    std::string input;
    double amount_of_input = 0;
  };

  std::array<Tally, kCauseCount> by_cause_;
  double total_ = 0;
  bool is_time_ = true;
};

}  // namespace tickscope::internal
