#include "os/net/web_client.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "base/error.h"

namespace tickscope::internal {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;

using StreamSocket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

// Node refuses a request that names any other host, to defeat DNS rebinding.
constexpr const char* kHost = "localhost";

// Where an asynchronous operation leaves its result.
struct Outcome {
  auto Handler() {
    error.reset();
    return [this](beast::error_code result, size_t /*bytes*/ = 0) { error = result; };
  }

  // Returns whether the operation has succeeded by the end of `wait`.
  bool Await(asio::io_context& loop, std::chrono::milliseconds wait) {
    const auto deadline = std::chrono::steady_clock::now() + wait;
    loop.restart();
    while (!error && loop.run_one_until(deadline) > 0) continue;
    // What is ready is taken even with no time to wait, but a flood must not hold the caller.
    for (int steps = 0; !error && steps < 1000 && loop.poll_one() > 0;) ++steps;
    return error && !*error;
  }

  std::optional<beast::error_code> error;  // Nothing while the operation is under way.
};

StreamSocket Adopt(asio::io_context& loop, const Descriptor& socket) {
  // The protocol is used only to open a socket, and this one is open.
  return {loop, asio::ip::tcp::v4(), fcntl(socket.number(), F_DUPFD_CLOEXEC, 0)};
}

}  // namespace

std::optional<std::string> HttpGet(Descriptor socket, std::string_view path, WebLimits limits) try {
  asio::io_context loop;
  StreamSocket stream = Adopt(loop, socket);
  // A request this short fits into the buffer of a new socket, so writing it does not wait.
  asio::write(stream,
              asio::buffer(fmt::format("GET {} HTTP/1.0\r\nHost: {}\r\n\r\n", path, kHost)));
  beast::flat_buffer buffer(limits.message_bytes);
  beast::http::response_parser<beast::http::string_body> reply;
  reply.body_limit(limits.message_bytes);
  Outcome read;
  beast::http::async_read(stream, buffer, reply, read.Handler());
  if (!read.Await(loop, limits.wait) || reply.get().result_int() != 200) return std::nullopt;
  return std::move(reply.get().body());
} catch (const boost::system::system_error&) {
  return std::nullopt;
}

struct WebSocket::Stream {
  Stream(const Descriptor& socket, WebLimits given) : limits(given), frames(Adopt(loop, socket)) {}

  void StartReading() { frames.async_read(incoming, read.Handler()); }

  WebLimits limits;
  asio::io_context loop;
  beast::websocket::stream<StreamSocket, /*deflateSupported=*/false> frames;
  beast::flat_buffer incoming;
  Outcome read;
};

WebSocket::WebSocket(Descriptor socket, std::string_view path, WebLimits limits) {
  try {
    stream_ = std::make_unique<Stream>(socket, limits);
  } catch (const boost::system::system_error&) {
    return;
  }
  stream_->frames.read_message_max(limits.message_bytes);
  stream_->frames.auto_fragment(false);  // Node's inspector cannot read fragments.
  Outcome handshake;
  stream_->frames.async_handshake(kHost, std::string(path), handshake.Handler());
  handshake.Await(stream_->loop, limits.wait) ? stream_->StartReading() : Close();
}

WebSocket::WebSocket(WebSocket&&) noexcept = default;
WebSocket& WebSocket::operator=(WebSocket&&) noexcept = default;
WebSocket::~WebSocket() = default;

void WebSocket::Close() { stream_.reset(); }

void WebSocket::Send(std::string_view text) {
  if (!stream_) return;
  Outcome write;
  stream_->frames.async_write(asio::buffer(text.data(), text.size()), write.Handler());
  if (!write.Await(stream_->loop, stream_->limits.wait)) Close();
}

std::optional<std::string> WebSocket::Receive(std::chrono::milliseconds wait) {
  if (!stream_) return std::nullopt;
  if (!stream_->read.Await(stream_->loop, wait)) {
    if (stream_->read.error) Close();
    return std::nullopt;
  }
  const auto bytes = stream_->incoming.cdata();
  std::string message(static_cast<const char*>(bytes.data()), bytes.size());
  stream_->incoming.clear();
  stream_->StartReading();
  return message;
}

}  // namespace tickscope::internal
