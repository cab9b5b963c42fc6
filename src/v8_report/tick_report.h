#pragma once

#include "base/io/sink.h"
#include "v8_report/report_ticks.h"

namespace tickscope::internal {

// Writes what `node --prof-process` prints, byte for byte, except for the errors of that tool that
// docs/report.md lists.
void WriteTickReport(const Profile& profile, const ReportTicks& ticks, const ReportOptions& options,
                     Sink& out);

// Writes the counts of that report's header, and its flat rows, as JSON.
void WriteTickReportJson(const Profile& profile, const ReportTicks& ticks,
                         const ReportOptions& options, Sink& out);

}  // namespace tickscope::internal
