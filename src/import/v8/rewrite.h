#pragma once

#include <functional>
#include <memory>

#include "base/io/input.h"
#include "base/io/sink.h"
#include "base/notes.h"
#include "import/v8/scan/pipeline.h"
#include "model/time_range.h"

namespace tickscope::internal {

struct RewriteOptions {
  ScanOptions scan;
  bool strict = false;
  TimeRange range;
  bool keep_source = true;
  bool compress = false;
};

// Writes a V8 log again as a valid log without damage: plain UTF-8, with only the ticks and events
// in the range and the code and scripts that they need. `open` is called twice, to plan and to
// copy.
void RewriteLog(const std::function<std::unique_ptr<Input>()>& open, const RewriteOptions& options,
                Notes& notes, Sink& out);

}  // namespace tickscope::internal
