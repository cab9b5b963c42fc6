#pragma once

#include "cli/command.h"

// The table of commands, in the order of the help page. The first is the default. Each row names a
// function that describes the command, which is defined in a file of its own in this folder.
#define TICKSCOPE_COMMANDS(ROW) \
  ROW(SummaryCommand)           \
  ROW(RunCommand)               \
  ROW(AttachCommand)            \
  ROW(DumpCommand)              \
  ROW(TopCommand)               \
  ROW(TreeCommand)              \
  ROW(LinesCommand)             \
  ROW(TimelineCommand)          \
  ROW(StallsCommand)            \
  ROW(RequestsCommand)          \
  ROW(ImportsCommand)           \
  ROW(FlameCommand)             \
  ROW(HtmlCommand)              \
  ROW(BytecodeCommand)          \
  ROW(DeoptsCommand)            \
  ROW(IcsCommand)               \
  ROW(ReportCommand)            \
  ROW(DiffCommand)              \
  ROW(CompareCommand)           \
  ROW(MergeCommand)             \
  ROW(ExportCommand)            \
  ROW(RewriteCommand)           \
  ROW(SymbolsCommand)

namespace tickscope::internal {

#define TICKSCOPE_DECLARE(describe) Command describe();
TICKSCOPE_COMMANDS(TICKSCOPE_DECLARE)
#undef TICKSCOPE_DECLARE

}  // namespace tickscope::internal
