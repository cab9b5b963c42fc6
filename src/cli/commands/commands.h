#pragma once

#include "cli/command.h"

namespace tickscope::internal {

// Each is defined in the file of its name.
Command ReportCommand();
Command RewriteCommand();
Command SummaryCommand();
Command SymbolsCommand();
Command TopCommand();
Command TreeCommand();

}  // namespace tickscope::internal
