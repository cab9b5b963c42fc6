#include "support/report_text.h"

#include "v8_report/reports.h"

namespace tickscope::internal {

std::string ReportText(const Profile& profile, const ReportOptions& options) {
  Notes notes;
  StringSink out;
  WriteTickReport(profile, SelectReportTicks(profile, options, notes), options, out);
  return out.text();
}

}  // namespace tickscope::internal
