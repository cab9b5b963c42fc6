#pragma once

#include "cli/command.h"

namespace tickscope::internal {

// Each is defined in the file of its name.
Command BytecodeCommand();
Command DeoptsCommand();
Command DiffCommand();
Command ExportCommand();
Command FlameCommand();
Command HtmlCommand();
Command IcsCommand();
Command LinesCommand();
Command ReportCommand();
Command RewriteCommand();
Command RunCommand();
Command StallsCommand();
Command SummaryCommand();
Command SymbolsCommand();
Command TimelineCommand();
Command TopCommand();
Command TreeCommand();

}  // namespace tickscope::internal
