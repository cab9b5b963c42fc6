#pragma once

#include "base/io/sink.h"
#include "v8_report/report_ticks.h"

namespace tickscope::internal {

// Writes the JSON of `node --prof-process --preprocess`. The profile must have been loaded with all
// of its code, including code that was never sampled.
void WritePreprocessed(const Profile& profile, const ReportTicks& ticks, Sink& out);

}  // namespace tickscope::internal
