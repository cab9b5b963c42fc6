#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "record/inspector/port_search.h"

namespace tickscope::internal {

// How long a guardian waits for a port to open, and then for it to close.
inline constexpr std::chrono::minutes kGuardianPatience{10};

// Closes an inspector that tickscope has opened, by making the process run JavaScript.
struct PortCloser {
  // Returns whether the port has closed within `limit`. The connection may have been lost.
  bool Close(FoundInspector& inspector, std::chrono::milliseconds limit);

  // The guardian's work: waits for a new inspector that has no client, and closes it. A client may
  // be the user's debugger, or a second attempt to attach.
  void CloseOnceOpen();

  int64_t process_id = 0;
  PortSearch search;                  // From before the signal was sent.
  std::optional<uint16_t> next_port;  // Where the inspector is to listen when it next opens.
};

}  // namespace tickscope::internal
