#pragma once

#include <memory>

#include "base/io/sink.h"

namespace tickscope::internal {

// Compresses into `out`, which must outlive the result and is left open by its Close().
std::unique_ptr<Sink> OpenGzipSink(Sink& out);

}  // namespace tickscope::internal
