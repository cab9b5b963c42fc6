#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "os/descriptor.h"

// HTTP and WebSocket over a socket that is already connected to this machine. The peer is not
// trusted, so every wait and every message has a limit.

namespace tickscope::internal {

struct WebLimits {
  std::chrono::milliseconds wait;  // For a reply to a request, or for room to send a message.
  size_t message_bytes = 0;
};

// The body of the reply. Nothing unless it came within the limits, with status 200.
std::optional<std::string> HttpGet(Descriptor socket, std::string_view path, WebLimits limits);

// Any failure closes it, and the methods then do nothing.
class WebSocket {
 public:
  WebSocket(Descriptor socket, std::string_view path, WebLimits limits);
  WebSocket(WebSocket&&) noexcept;
  WebSocket& operator=(WebSocket&&) noexcept;
  ~WebSocket();

  bool is_open() const { return stream_ != nullptr; }
  void Close();

  void Send(std::string_view text);

  // The next message, if all of it has arrived by the end of `wait`, which may be 0.
  std::optional<std::string> Receive(std::chrono::milliseconds wait);

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace tickscope::internal
