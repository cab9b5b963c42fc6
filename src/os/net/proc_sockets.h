#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Reads from /proc which TCP sockets a process has. That sends nothing to any of them.

namespace tickscope::internal {

struct TcpSocket {
  enum class State : uint8_t { kListening, kConnected, kOther };
  enum class Address : uint8_t { kLoopback, kEvery, kOther };

  State state = State::kOther;
  Address address = Address::kOther;  // Of its own end. kLoopback is 127.0.0.1 or ::1.
  bool is_ipv6 = false;
  uint16_t port = 0;
  uint16_t peer_port = 0;
  uint64_t inode = 0;  // 0 for a connection that the listener has not yet accepted.
};

// The sockets in the process's network namespace, whichever process owns them.
std::vector<TcpSocket> TcpSocketsAround(int64_t process_id);

struct OpenDescriptors {
  std::map<uint64_t, int> socket_by_inode;
  std::vector<int> event_loops;  // Its epoll descriptors, lowest first.
};

// Nothing if this user may not see them.
std::optional<OpenDescriptors> DescriptorsOf(int64_t process_id);

// The descriptors for which one of the process's event loops waits.
std::vector<int> DescriptorsWatchedBy(int64_t process_id, int event_loop);

}  // namespace tickscope::internal
