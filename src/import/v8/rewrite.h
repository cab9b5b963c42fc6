#pragma once

#include <functional>
#include <memory>

#include "base/io/input.h"
#include "base/io/sink.h"
#include "base/notes.h"
#include "import/v8/scan/pipeline.h"
#include "model/time_range.h"

// The `rewrite` command: a smaller or safer copy of a V8 log.

namespace tickscope::internal {

struct RewriteOptions {
  ScanOptions scan;
  bool strict = false;
  TimeRange range;
  bool keep_source = true;
  bool compress = false;
};

// Copies a V8 log as plain UTF-8 without its damaged records. The copy has only the ticks and
// events in the range, and the code and scripts that they need. `open` is called twice: the first
// pass finds what is needed, and the second copies it.
void RewriteLog(const std::function<std::unique_ptr<Input>()>& open, const RewriteOptions& options,
                Notes& notes, Sink& out);

}  // namespace tickscope::internal
