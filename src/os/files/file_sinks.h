#pragma once

#include <memory>
#include <string>
#include "base/io/sink.h"

// Sinks that write to files and to the standard streams.

namespace tickscope::internal {

// Opens standard output for "-", and otherwise a file that appears whole on Close(), or not at all.
// Devices and pipes are written directly.
std::unique_ptr<Sink> OpenFileSink(const std::string& path);

std::unique_ptr<Sink> OpenStandardError();

}  // namespace tickscope::internal
