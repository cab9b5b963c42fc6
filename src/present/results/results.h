#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analysis/bytecode/bytecode_report.h"
#include "analysis/calls/call_tree.h"
#include "analysis/calls/top.h"
#include "analysis/diff/diff.h"
#include "analysis/jit/ics.h"
#include "analysis/lines/source_listing.h"
#include "analysis/summary.h"
#include "analysis/timeline/timeline.h"
#include "present/tables/result_writer.h"

// The result of each command. Each function describes what an analysis found to a ResultWriter, and
// is defined in the file of this folder that is named after the command.

namespace tickscope::internal {

void WriteTop(const View& view, const TopTable& top, ResultWriter& out);
void WriteTree(const View& view, const CallTree& tree, ResultWriter& out);
void WriteLines(const View& view, SourceReader& sources, const LineWeights& lines,
                ResultWriter& out);
void WriteDeopts(const View& view, std::span<const DeoptSite> sites, ResultWriter& out);
void WriteIcs(const View& view, std::span<const IcSite> sites, ResultWriter& out);
void WriteStalls(const View& view, SourceReader& sources, std::span<const Stall> stalls,
                 Micros min_duration, ResultWriter& out);
void WriteRequests(const View& view, SourceReader& sources, const RouteReport& report,
                   ResultWriter& out);
void WriteImports(const View& view, const ImportReport& report, ResultWriter& out);
void WriteDiff(const Diff& diff, ResultWriter& out);

// `view` has one sample for each thread, at Detail::kLine. --limit applies to each stack.
void WriteDump(const View& view, SourceReader& sources, ResultWriter& out);

// For `lines --function`. JSON also has `lines`, the hottest lines of the listed functions.
void WriteSourceListings(const View& view, SourceReader& sources, const LineWeights& lines,
                         std::span<const SourceListing> listings, ResultWriter& out);

// --limit applies to the pauses of each thread.
void WriteTimeline(const View& view, const Timeline& timeline, ResultWriter& out);

// --limit applies to blocks and to opcodes. Without it, text leaves out the blocks under 1%. Unless
// it is 0, text skips the parts of a long listing that were never sampled.
void WriteBytecode(const View& view, SourceReader& sources, const BytecodeReport& report,
                   ResultWriter& out);

// `inputs` is how the commands that the summary suggests should name the profile and its filters.
// It may be empty.
void WriteSummary(const View& view, SourceReader& sources, const Summary& summary,
                  std::string_view inputs, ResultWriter& out);

// The sections that the summary borrows from other commands. JSON has those commands' rows.
// Text leaves out the hot lines that it has shown as `app_lines`.
void WriteHotLines(const View& view, SourceReader& sources, const LineWeights& lines,
                   std::span<const AppLine> app_lines, ResultWriter& out);
void WriteAppLines(const View& view, SourceReader& sources, std::span<const AppLine> lines,
                   ResultWriter& out);
void WriteSlowRoutes(const View& view, SourceReader& sources, const RouteReport& report,
                     ResultWriter& out);
void WritePoolUse(SourceReader& sources, const AppFindings& found, ResultWriter& out);
void WriteMemoryUse(const View& view, const AppFindings& found, ResultWriter& out);
void WriteStartup(const View& view, const ImportReport& report, ResultWriter& out);
void WriteNextSteps(const View& view, const Summary& summary, std::string_view inputs,
                    ResultWriter& out);
void WriteLongestStalls(const View& view, std::span<const Stall> stalls, ResultWriter& out);
void WriteRepeatedDeopts(const View& view, std::span<const DeoptSite> sites, ResultWriter& out);

// The summary's sections on the pool, requests, memory and start-up, as far as they are known.
void WriteAppFindings(const View& view, SourceReader& sources, const AppFindings& found,
                      ResultWriter& out);

// The parts of other results that the page shows beside the figures that it sums itself.
void WriteWhyRoutesWait(SourceReader& sources, const RouteReport& report, ResultWriter& out);
void WritePoolCallers(SourceReader& sources, const RouteReport& routes, std::string_view title,
                      ResultWriter& out);
void WriteHeapGrowth(const MemoryUse& memory, ResultWriter& out);

// The cells and the fields that give the function and the position of a deoptimisation or of an
// inline cache.
void AddSiteCells(const SourcePlace& place, ResultWriter& row);
void AddSiteFields(const SourcePlace& place, ResultWriter& row);

// Why most of the unplaced time has no line, and what to do about it.
std::string ExplainUnplaced(const View& view, const LineWeights& lines);

// Why no deoptimisation is known, and what to do about it. Empty for kNothing.
std::string_view Explain(MissingDeopts missing);

}  // namespace tickscope::internal
