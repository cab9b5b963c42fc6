#include "os/net/proc_sockets.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include "base/text/strings.h"
#include "os/files/folders.h"

namespace tickscope::internal {
namespace {

// The kernel prints an address as 32-bit words in the processor's byte order.
TcpSocket::Address KindOfAddress(std::string_view hex) {
  if (hex.find_first_not_of('0') == std::string_view::npos) return TcpSocket::Address::kEvery;
  const bool is_loopback = hex == fmt::format("{:08X}", htonl(INADDR_LOOPBACK)) ||
                           hex == fmt::format("{:032X}", htonl(1));
  return is_loopback ? TcpSocket::Address::kLoopback : TcpSocket::Address::kOther;
}

// The format is "row: address:port address:port state queues timer retries user timeout inode".
std::optional<TcpSocket> ParseSocketRow(const std::string& row, bool is_ipv6) {
  std::array<std::string, 10> fields;
  std::istringstream words(row);
  for (std::string& field : fields) words >> field;
  const std::optional<int64_t> inode = ParseInteger(fields[9]);
  if (!inode) return std::nullopt;
  const auto port_of = [](std::string_view end) {
    return static_cast<uint16_t>(ParseHex(end.substr(end.find(':') + 1)).value_or(0));
  };
  const uint64_t state = ParseHex(fields[3]).value_or(0);
  return TcpSocket{.state = state == TCP_LISTEN        ? TcpSocket::State::kListening
                            : state == TCP_ESTABLISHED ? TcpSocket::State::kConnected
                                                       : TcpSocket::State::kOther,
                   .address = KindOfAddress(fields[1].substr(0, fields[1].find(':'))),
                   .is_ipv6 = is_ipv6,
                   .port = port_of(fields[1]),
                   .peer_port = port_of(fields[2]),
                   .inode = static_cast<uint64_t>(*inode)};
}

}  // namespace

std::vector<TcpSocket> TcpSocketsAround(int64_t process_id) {
  std::vector<TcpSocket> sockets;
  for (const bool is_ipv6 : {false, true}) {
    std::ifstream table(fmt::format("/proc/{}/net/{}", process_id, is_ipv6 ? "tcp6" : "tcp"));
    for (std::string row; std::getline(table, row);) {
      if (const auto socket = ParseSocketRow(row, is_ipv6)) sockets.push_back(*socket);
    }
  }
  return sockets;
}

std::optional<OpenDescriptors> DescriptorsOf(int64_t process_id) {
  const std::string folder = fmt::format("/proc/{}/fd/", process_id);
  std::error_code error;
  const std::vector<std::string> names = NamesIn(folder, &error);
  if (error) return std::nullopt;
  OpenDescriptors open;
  for (const std::string& name : names) {
    std::array<char, 64> buffer{};
    const ssize_t size = readlink((folder + name).c_str(), buffer.data(), buffer.size());
    if (size < 0 && errno == EACCES) return std::nullopt;
    std::string_view target(buffer.data(), std::max<ssize_t>(size, 0));
    const auto number = static_cast<int>(ParseInteger(name).value_or(-1));
    if (target == "anon_inode:[eventpoll]") {
      open.event_loops.push_back(number);
    } else if (ConsumePrefix(target, "socket:[")) {
      if (const auto inode = ParseInteger(TakeUntil(target, ']')))
        open.socket_by_inode.emplace(*inode, number);
    }
  }
  std::sort(open.event_loops.begin(), open.event_loops.end());
  return open;
}

std::vector<int> DescriptorsWatchedBy(int64_t process_id, int event_loop) {
  std::vector<int> watched;
  std::ifstream info(fmt::format("/proc/{}/fdinfo/{}", process_id, event_loop));
  for (std::string word; info >> word;) {
    if (int number = 0; word == "tfd:" && info >> number) watched.push_back(number);
  }
  return watched;
}

}  // namespace tickscope::internal
