#pragma once

#include "base/io/sink.h"
#include "v8_report/report_ticks.h"

namespace tickscope::internal {

// V8's tick report of 2008: a row for each code object, code regions, and a call profile.
void WriteClassicReport(const Profile& profile, const ReportTicks& ticks,
                        const ReportOptions& options, Sink& out);

// Its --call-graph-json: function names in order of first use, and each tick's stack.
void WriteClassicCallGraph(const Profile& profile, const ReportTicks& ticks,
                           const ReportOptions& options, Sink& out);

}  // namespace tickscope::internal
