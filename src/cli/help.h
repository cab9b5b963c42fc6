#pragma once

#include "base/io/sink.h"
#include "cli/command.h"

namespace tickscope::internal {

void WriteOverview(Sink& out);
void WriteHelp(const Command& command, Sink& out);

}  // namespace tickscope::internal
