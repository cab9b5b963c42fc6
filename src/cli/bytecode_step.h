#pragma once

#include "cli/session.h"

namespace tickscope::internal {

// Finds the listings that belong to `view`, which is at Detail::kLine, and writes its bytecode
// report as text or JSON.
void WriteBytecodeReport(Session& session, const View& view, const TextStyle& style, Sink& out);

}  // namespace tickscope::internal
