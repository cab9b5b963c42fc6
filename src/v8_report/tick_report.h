#pragma once

#include "base/io/sink.h"
#include "v8_report/report_ticks.h"

namespace tickscope::internal {

// What `node --prof-process` prints, byte for byte wherever that tool is right.
void WriteTickReport(const Profile& profile, const ReportTicks& ticks, const ReportOptions& options,
                     Sink& out);

// Its header and flat rows as JSON.
void WriteTickReportJson(const Profile& profile, const ReportTicks& ticks,
                         const ReportOptions& options, Sink& out);

}  // namespace tickscope::internal
