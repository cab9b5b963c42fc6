#include "os/process/stop_request.h"

#include <array>
#include <csignal>
#include <ctime>

namespace tickscope::internal {
namespace {

constexpr std::array kStopSignals = {SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t was_made = 0;

void OnStopSignal(int /*signal*/) { was_made = 1; }

// Gives the handler `to` to each of the signals that now has the handler `from`.
void ReplaceHandler(void (*from)(int), void (*to)(int)) {
  for (const int signal : kStopSignals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // A shell without job control makes its background commands ignore SIGINT. A script that sends
    // it to this process all the same means it to stop.
    if (action.sa_handler != from && signal != SIGINT) continue;
    action.sa_handler = to;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

StopRequest::StopRequest() {
  was_made = 0;
  ReplaceHandler(SIG_DFL, OnStopSignal);
}

StopRequest::~StopRequest() { ReplaceHandler(OnStopSignal, SIG_DFL); }

bool StopRequest::WasMade() { return was_made != 0; }

void StopRequest::Sleep(std::chrono::microseconds time) {
  if (WasMade() || time.count() <= 0) return;
  timespec pause{};
  pause.tv_sec = static_cast<time_t>(time.count() / 1'000'000);
  pause.tv_nsec = static_cast<long>(time.count() % 1'000'000 * 1000);
  nanosleep(&pause, nullptr);
}

}  // namespace tickscope::internal
