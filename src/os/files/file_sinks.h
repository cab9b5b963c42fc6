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

// Writes a file as OpenFileSink() does, and no longer has it open on return. Throws Error.
void WriteWholeFile(const std::string& path, std::string_view contents);

}  // namespace tickscope::internal
