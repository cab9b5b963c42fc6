#pragma once

#include "base/io/sink.h"
#include "v8_report/report_ticks.h"

namespace tickscope::internal {

// The JSON of `node --prof-process --preprocess`. Needs a profile that kept all its code.
void WritePreprocessed(const Profile& profile, const ReportTicks& ticks, Sink& out);

}  // namespace tickscope::internal
