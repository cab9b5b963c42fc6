#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <system_error>

#include "base/process_image.h"

namespace tickscope::internal {

// Stops a thread with ptrace for as long as it takes to copy its registers and its stack, and lets
// go of it again. Between calls the thread is not traced, so its signals never depend on this
// process. If this process dies meanwhile, the kernel lets the thread go on.
//
// The stack is copied into `buffer`, up to its size. Returns nothing, and sets `error`, if the
// thread has ended or may not be traced.
std::optional<ThreadSnapshot> StopAndCopy(int64_t thread_id, const ProcessImage& process,
                                          std::string& buffer, std::error_code& error);

}  // namespace tickscope::internal
