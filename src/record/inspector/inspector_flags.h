#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// What Node's flags say about its inspector. The program can change most of this as it runs.
struct InspectorFlags {
  std::string host = "127.0.0.1";
  uint16_t port = 9229;  // 0 lets the system choose.
  bool opens_at_start = false;
  bool publishes_address = true;  // It tells an HTTP client where its WebSocket is.
  // The flag that keeps SIGUSR1 from opening the inspector, or gives the signal a second job.
  std::string signal_obstacle;
  bool profiles_itself = false;  // With --cpu-prof, or for coverage.
};

// `arguments` starts with the program. `node_options` is the value of NODE_OPTIONS.
InspectorFlags ParseInspectorFlags(const std::vector<std::string>& arguments,
                                   std::string_view node_options);

// Setting process.title overwrites the command line, and only NODE_OPTIONS is then left to read.
InspectorFlags InspectorFlagsOf(int64_t process_id);

}  // namespace tickscope::internal
