#pragma once

#include <chrono>
#include <cstdint>

#include "os/descriptor.h"
#include "os/net/proc_sockets.h"

// Connects to another process over loopback. If the process is in another network namespace, the
// connection is made inside that namespace, and never in this one.

namespace tickscope::internal {

// Throws Error, with the cause and the remedy, unless ConnectToProcess() could work.
void RequireLoopbackOf(int64_t process_id);

// Connects to one of the process's listeners, and waits until that very process has accepted the
// connection. The result is empty if it has not done so in time. No data is sent.
Descriptor ConnectToProcess(int64_t process_id, const TcpSocket& listener,
                            std::chrono::milliseconds timeout);

}  // namespace tickscope::internal
