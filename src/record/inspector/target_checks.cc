#include "record/inspector/target_checks.h"

#include "base/error.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "os/net/loopback.h"
#include "os/process/proc_files.h"
#include "os/process/user_signal.h"
#include "record/inspector/wait_until.h"

namespace tickscope::internal {
namespace {

// A program's name proves nothing, so this looks for the name of the exported function that Node
// calls on SIGUSR1. The name is put together here, or tickscope's own program would contain it.
bool HasNodeInspector(const std::string& path) {
  const std::string_view method = "StartIoThread";
  const std::string symbol = fmt::format("_ZN4node9inspector5Agent{}{}Ev", method.size(), method);
  try {
    const MappedBytes bytes = RealFiles().Map(path);
    return bytes && Contains(*bytes, symbol);
  } catch (const Error&) {
    return false;
  }
}

// The shared library's file is not read, because an upgrade may have replaced it.
bool IsNode(int64_t process_id) {
  return AnyOf(MemoryRegionsOf(process_id),
               [](const MemoryRegion& region) {
                 return region.is_executable && BaseName(region.path).starts_with("libnode.so");
               }) ||
         HasNodeInspector(fmt::format("/proc/{}/exe", process_id));
}

bool IsPortTaken(int64_t process_id, const InspectorFlags& flags) {
  return AnyOf(TcpSocketsAround(process_id), [&](const TcpSocket& socket) {
    return socket.state == TcpSocket::State::kListening && socket.port == flags.port &&
           (socket.address == TcpSocket::Address::kEvery ||
            (socket.address == TcpSocket::Address::kLoopback &&
             socket.is_ipv6 == (flags.host == "[::1]")));
  });
}

}  // namespace

void RequireReachableNode(int64_t process_id) {
  if (!DescriptorsOf(process_id)) {
    throw Error(
        "process {}: this user may not see which ports it has; run tickscope as the user that "
        "started it, or as root",
        process_id);
  }
  if (!IsNode(process_id)) {
    throw Error(
        "process {}: it is not Node, or is a build without the inspector; `pgrep -a node` lists "
        "Node's processes",
        process_id);
  }
  RequireLoopbackOf(process_id);
}

std::optional<std::string> WhyNotToSignal(int64_t process_id, const InspectorFlags& flags) {
  if (!flags.publishes_address) {
    return "--inspect-publish-uid hides its inspector's address; add `http` to that flag";
  }
  if (!flags.signal_obstacle.empty()) {
    return fmt::format(
        "it runs with {}, so SIGUSR1 cannot be used to open its inspector; restart it without "
        "that flag",
        flags.signal_obstacle);
  }
  if (flags.host != "127.0.0.1" && flags.host != "localhost" && flags.host != "[::1]") {
    return fmt::format(
        "its inspector would listen on {}, where other machines may reach it; give --inspect-port "
        "no host",
        flags.host);
  }
  if (IsPortTaken(process_id, flags)) {
    return fmt::format(
        "its inspector would listen on port {0}, which is taken; end the program that `ss -ltnp "
        "sport = {0}` shows, or restart this one with --inspect-port=0",
        flags.port);
  }
  if (StatusField(process_id, "State").starts_with('T'))
    return fmt::format("it is stopped; let it go on with `kill -CONT {}`", process_id);
  // A Node that has only just started has not yet installed its handler.
  if (!WaitUntil(std::chrono::seconds(1), [&] { return CatchesUserSignal(process_id); })) {
    if (!LivingParentOf(process_id)) return "it has ended";
    return "it does not catch SIGUSR1, the signal that opens the inspector; restart it with "
           "--inspect";
  }
  return std::nullopt;
}

}  // namespace tickscope::internal
