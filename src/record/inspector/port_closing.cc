#include "record/inspector/port_closing.h"

#include <fmt/core.h>

#include "base/lists.h"
#include "os/process/proc_files.h"
#include "record/inspector/wait_until.h"

namespace tickscope::internal {
namespace {

bool HasClient(int64_t process_id, const TcpSocket& listener) {
  return AnyOf(TcpSocketsAround(process_id), [&](const TcpSocket& socket) {
    return socket.state == TcpSocket::State::kConnected && socket.port == listener.port;
  });
}

}  // namespace

bool PortCloser::Close(FoundInspector& inspector, std::chrono::milliseconds limit) {
  const auto is_closed = [&] { return !IsStillOpen(process_id, inspector.listener); };
  if (!inspector.connection.is_open()) {
    // A process that is ending needs only a moment, and a new client would hold it up.
    if (WaitUntil(std::chrono::seconds(1), is_closed)) return true;
    std::optional<FoundInspector> again = search.Connect(inspector.listener);
    if (!again) return is_closed();
    inspector = std::move(*again);
  }
  // If the request works, no reply comes. It fails in a process that is still starting, and so is
  // repeated. It also fails in one that has just finished, which then waits for this client to
  // leave.
  const std::string script =
      fmt::format("if ('debugPort' in process) {{ {} process._debugEnd(); }}",
                  next_port ? fmt::format("process.debugPort = {};", *next_port) : "");
  InspectorConnection& connection = inspector.connection;
  int64_t request = connection.Evaluate(script);
  int repeats_left = 100;
  return WaitUntil(limit, [&] {
    const std::optional<InspectorMessage> message = connection.Receive({});
    if (message && message->document.root()["id"].Integer() == request) {
      if (--repeats_left == 0) connection.Close();
      request = connection.Evaluate(script);
    }
    return is_closed();
  });
}

void PortCloser::CloseOnceOpen() {
  constexpr std::chrono::milliseconds kPeriod{200};
  const auto is_done = [&] {
    for (const TcpSocket& listener : search.Candidates(PortSearch::Age::kNew)) {
      if (WaitUntil(
              kPeriod, [&] { return HasClient(process_id, listener); }, kPeriod))
        continue;
      std::optional<FoundInspector> inspector = search.Connect(listener);
      if (!inspector) continue;
      Close(*inspector, kGuardianPatience);
      return true;
    }
    return !LivingParentOf(process_id);
  };
  WaitUntil(kGuardianPatience, is_done, kPeriod);
}

}  // namespace tickscope::internal
