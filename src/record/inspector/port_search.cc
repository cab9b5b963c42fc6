#include "record/inspector/port_search.h"

#include <set>

#include "base/error.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "os/net/loopback.h"

namespace tickscope::internal {
namespace {

// Node 20 to 26 make three event loops as they start: for tracing, for V8's delayed tasks, and for
// the main thread. These have lower descriptors than any later loop.
constexpr size_t kLoopsAtNodeStart = 3;

constexpr WebLimits kListLimits{.wait = std::chrono::seconds(1), .message_bytes = 65536};

// Reads the path of the WebSocket from the inspector's reply to /json/list. Only the path is taken,
// so the reply cannot send the client to another host or port.
std::optional<std::string> WebSocketPathIn(std::string list) try {
  const JsonDocument document(std::move(list), "list");
  const Json target = document.root()[0];
  const std::string_view id = target["id"].String().value_or("");
  const bool is_uuid =
      !id.empty() && AllOf(id, [](char c) { return IsDigit(c) || IsLetter(c) || c == '-'; });
  if (target["type"].String() != "node" || !is_uuid) return std::nullopt;
  return "/" + std::string(id);
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

PortSearch::PortSearch(int64_t process_id)
    : process_id_(process_id), at_start_(DescriptorsOf(process_id).value_or(OpenDescriptors())) {}

std::vector<TcpSocket> PortSearch::Candidates(Age age) const {
  const OpenDescriptors open = DescriptorsOf(process_id_).value_or(OpenDescriptors());
  // The earlier list is preferred, because a new loop gets a low descriptor if the program has
  // closed one that it inherited.
  std::vector<int> first_loops =
      at_start_.event_loops.size() >= kLoopsAtNodeStart ? at_start_.event_loops : open.event_loops;
  KeepFirst(first_loops, kLoopsAtNodeStart);
  std::set<int> off_main_thread;
  for (const int loop : open.event_loops) {
    if (IsAmong(loop, first_loops)) continue;
    for (const int number : DescriptorsWatchedBy(process_id_, loop)) off_main_thread.insert(number);
  }
  if (off_main_thread.empty()) return {};  // The table of sockets can be long.
  std::vector<TcpSocket> listeners = TcpSocketsAround(process_id_);
  std::erase_if(listeners, [&](const TcpSocket& socket) {
    const auto owned = open.socket_by_inode.find(socket.inode);
    return socket.state != TcpSocket::State::kListening ||
           socket.address == TcpSocket::Address::kOther || owned == open.socket_by_inode.end() ||
           !off_main_thread.contains(owned->second) || IsRuledOut(socket) ||
           at_start_.socket_by_inode.contains(socket.inode) != (age == Age::kOld);
  });
  // The inspector listens on loopback unless it is told otherwise, and most servers do not.
  SortBy(listeners, &TcpSocket::address);
  return listeners;
}

std::optional<FoundInspector> PortSearch::Connect(const TcpSocket& listener) {
  const auto connect = [&] { return ConnectToProcess(process_id_, listener, kListLimits.wait); };
  Descriptor socket = connect();
  if (!socket) return std::nullopt;
  std::optional<std::string> list = HttpGet(std::move(socket), "/json/list", kListLimits);
  const std::optional<std::string> path = list ? WebSocketPathIn(std::move(*list)) : std::nullopt;
  if (path) {
    InspectorConnection connection(connect(), *path);
    if (connection.is_open()) return FoundInspector{listener, std::move(connection)};
  }
  ruled_out_.push_back(listener);
  return std::nullopt;
}

std::optional<FoundInspector> PortSearch::ConnectToAny(Age age) {
  for (const TcpSocket& listener : Candidates(age)) {
    if (auto found = Connect(listener)) return found;
  }
  return std::nullopt;
}

bool PortSearch::IsRuledOut(const TcpSocket& listener) const {
  return AnyOf(ruled_out_, [&](const TcpSocket& other) { return other.inode == listener.inode; });
}

std::optional<TcpSocket> PortSearch::NewPortThatRefused() const {
  for (const TcpSocket& listener : ruled_out_) {
    if (!at_start_.socket_by_inode.contains(listener.inode)) return listener;
  }
  return std::nullopt;
}

bool IsStillOpen(int64_t process_id, const TcpSocket& listener) {
  const std::optional<OpenDescriptors> open = DescriptorsOf(process_id);
  if (open) return open->socket_by_inode.contains(listener.inode);
  // The process has ended, or has changed its user.
  return AnyOf(TcpSocketsAround(process_id),
               [&](const TcpSocket& socket) { return socket.inode == listener.inode; });
}

}  // namespace tickscope::internal
