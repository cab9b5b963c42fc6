#pragma once

#include "base/io/sink.h"
#include "v8_report/report_ticks.h"

namespace tickscope::internal {

// Writes `report --classic`, the format of V8's tick processor of 2008: a row for each code object,
// code regions, and a call profile.
void WriteClassicReport(const Profile& profile, const ReportTicks& ticks,
                        const ReportOptions& options, Sink& out);

// Writes that tool's --call-graph-json: function names in order of first use, then each tick's
// stack.
void WriteClassicCallGraph(const Profile& profile, const ReportTicks& ticks,
                           const ReportOptions& options, Sink& out);

}  // namespace tickscope::internal
