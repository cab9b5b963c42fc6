#pragma once

#include <string>

#include "v8_report/report_options.h"

namespace tickscope::internal {

// What `tickscope report` prints for the profile.
std::string ReportText(const Profile& profile, const ReportOptions& options = {});

}  // namespace tickscope::internal
