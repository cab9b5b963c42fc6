#pragma once

#include <chrono>

namespace tickscope::internal {

// While one of these exists, SIGINT, SIGTERM and SIGHUP do not end this process. They only ask it
// to stop, so that it can finish its files and leave other processes as it found them. Under
// `nohup`, SIGHUP stays ignored. Only one may exist at a time.
class StopRequest {
 public:
  StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;
  ~StopRequest();

  static bool WasMade();

  // Sleeps for `time`, or until one of the signals arrives.
  static void Sleep(std::chrono::microseconds time);
};

}  // namespace tickscope::internal
