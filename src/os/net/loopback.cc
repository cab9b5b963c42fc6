#include "os/net/loopback.h"

#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cstring>
#include <thread>

#include "base/error.h"
#include "base/lists.h"
#include "os/files/real_files.h"
#include "os/last_error.h"

namespace tickscope::internal {
namespace {

// A socket stays in the network namespace in which it was made. Sets `error` if there is none.
Descriptor NewSocketBeside(int64_t process_id, int family, std::error_code& error) {
  const std::string path = fmt::format("/proc/{}/ns/net", process_id);
  const auto theirs = RealFiles().Status(path);
  const auto ours = RealFiles().Status("/proc/self/ns/net");
  // A kernel without network namespaces has neither file.
  const bool is_shared = !ours || (theirs && theirs->identity == ours->identity);
  Descriptor made;
  // Entering a namespace affects only the calling thread, so a short-lived thread does it.
  std::thread([&] {
    if (is_shared ||
        setns(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).number(), CLONE_NEWNET) == 0)
      made = Descriptor(socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!made) error = LastError();
  }).join();
  return made;
}

// Returns the port of this end, or 0. The socket does not block, so the connection may not be
// complete yet.
template <typename Address>
uint16_t StartConnecting(const Descriptor& socket, Address address, in_port_t Address::*port) {
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (connect(socket.number(), generic, size) != 0 && errno != EINPROGRESS) return 0;
  return getsockname(socket.number(), generic, &size) == 0 ? ntohs(address.*port) : 0;
}

uint16_t StartConnecting(const Descriptor& socket, const TcpSocket& listener) {
  if (listener.is_ipv6) {
    sockaddr_in6 address{};
    address.sin6_family = AF_INET6;
    address.sin6_port = htons(listener.port);
    address.sin6_addr = in6addr_loopback;
    return StartConnecting(socket, address, &sockaddr_in6::sin6_port);
  }
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(listener.port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return StartConnecting(socket, address, &sockaddr_in::sin_port);
}

bool HasAccepted(int64_t process_id, const TcpSocket& listener, uint16_t own_port) {
  const std::vector<TcpSocket> sockets = TcpSocketsAround(process_id);
  const std::optional<OpenDescriptors> open = DescriptorsOf(process_id);
  return open && AnyOf(sockets, [&](const TcpSocket& end) {
           return end.port == listener.port && end.peer_port == own_port &&
                  end.is_ipv6 == listener.is_ipv6 && end.address == TcpSocket::Address::kLoopback &&
                  open->socket_by_inode.contains(end.inode);
         });
}

}  // namespace

void RequireLoopbackOf(int64_t process_id) {
  std::error_code error;
  const Descriptor socket = NewSocketBeside(process_id, AF_INET, error);
  if (error == std::errc::operation_not_permitted) {
    throw Error(
        "process {}: it is in another network namespace, which this user may not enter; run "
        "tickscope as root, or inside the container",
        process_id);
  }
  if (error) throw Error("process {}: cannot make a socket: {}", process_id, error.message());
  ifreq interface {};
  std::memcpy(interface.ifr_name, "lo", sizeof "lo");
  if (ioctl(socket.number(), SIOCGIFFLAGS, &interface) == 0 &&
      (interface.ifr_flags & IFF_UP) == 0) {
    throw Error(
        "process {0}: the loopback interface of its network is down; bring it up with `nsenter -n "
        "-t {0} ip link set lo up`",
        process_id);
  }
}

Descriptor ConnectToProcess(int64_t process_id, const TcpSocket& listener,
                            std::chrono::milliseconds timeout) {
  std::error_code error;
  Descriptor socket = NewSocketBeside(process_id, listener.is_ipv6 ? AF_INET6 : AF_INET, error);
  const uint16_t own_port = socket ? StartConnecting(socket, listener) : 0;
  if (own_port == 0) return Descriptor();
  const int on = 1;
  setsockopt(socket.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!HasAccepted(process_id, listener, own_port)) {
    if (std::chrono::steady_clock::now() > deadline) return Descriptor();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return socket;
}

}  // namespace tickscope::internal
