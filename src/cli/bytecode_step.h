#pragma once

#include "analysis/bytecode/listings.h"
#include "cli/session.h"

namespace tickscope::internal {

// Those of --listing, and bytecode-NAME.txt beside JavaScriptCore's traces in NAME.json.
ListingsByHash LoadListings(Session& session, const Profile& profile);

// Finds the listings that belong to `view`, which is at Detail::kLine, and writes its bytecode
// report as text or JSON.
void WriteBytecodeReport(Session& session, const View& view, const TextStyle& style, Sink& out);

}  // namespace tickscope::internal
