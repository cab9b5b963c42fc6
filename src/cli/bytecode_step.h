#pragma once

#include "analysis/bytecode/listings.h"
#include "cli/session.h"

namespace tickscope::internal {

// Reads JavaScriptCore's bytecode listings: the files that --listing names, and the file
// bytecode-NAME.txt beside each of the profile's traces NAME.json.
ListingsByHash LoadListings(Session& session, const Profile& profile);

// Prints the bytecode report of `view`, which must be at Detail::kLine. It serves both `bytecode`
// and `run --bytecode`.
void PrintBytecodeReport(Session& session, const View& view, Stream stream);

}  // namespace tickscope::internal
