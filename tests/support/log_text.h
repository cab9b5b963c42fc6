#pragma once

#include <string>
#include <string_view>

#include "base/notes.h"
#include "import/import_options.h"
#include "view/filter.h"
#include "view/view.h"

namespace tickscope::internal {

// The first lines of a Node 24 log that names no library.
inline constexpr std::string_view kLogHead =
    "v8-version,13,6,233,17,-node.49,0\nprofiler,begin,1000\n";

struct Loaded {
  Profile profile;
  Notes notes;

  // The kinds of the notes, separated by spaces.
  std::string NoteKinds() const;
};

// Reads `contents` as a file named test.log, in any format.
Loaded LoadText(std::string_view contents, const ImportOptions& options = {});

// A line for each sample, in order: its functions' names, outermost first, joined by ";".
std::string SampleLines(const View& view);
std::string SampleLines(const Profile& profile, const Filter& filter = {});

// A log with one tick a millisecond for each line of `stacks`, which is in the form of
// SampleLines(). Names that start with a capital are builtins; others are functions of /app/a.js.
// A line may end in " @N" to give the tick the VM state N.
std::string LogOfStacks(std::string_view stacks);

}  // namespace tickscope::internal
