#pragma once

#include "base/io/sink.h"
#include "v8_report/report_ticks.h"

// The outputs of `report`, each of which repeats one of V8's own tools.

namespace tickscope::internal {

// Writes what `node --prof-process` prints, byte for byte, except for the errors of that tool that
// docs/report.md lists.
void WriteTickReport(const Profile& profile, const ReportTicks& ticks, const ReportOptions& options,
                     Sink& out);

// Writes the counts of that report's header, and its flat rows, as JSON.
void WriteTickReportJson(const Profile& profile, const ReportTicks& ticks,
                         const ReportOptions& options, Sink& out);

// Writes `report --classic`, the format of V8's tick processor of 2008: a row for each code object,
// code regions, and a call profile.
void WriteClassicReport(const Profile& profile, const ReportTicks& ticks,
                        const ReportOptions& options, Sink& out);

// Writes that tool's --call-graph-json: function names in order of first use, then each tick's
// stack.
void WriteClassicCallGraph(const Profile& profile, const ReportTicks& ticks,
                           const ReportOptions& options, Sink& out);

// Writes the JSON of `node --prof-process --preprocess`. The profile must have been loaded with all
// of its code, including code that was never sampled.
void WritePreprocessed(const Profile& profile, const ReportTicks& ticks, Sink& out);

}  // namespace tickscope::internal
