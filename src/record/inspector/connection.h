#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text/json_reader.h"
#include "os/net/web_client.h"

namespace tickscope::internal {

// A reply, which has an "id", or an event, which has a "method".
struct InspectorMessage {
  JsonDocument document;
  std::string worker;  // The session of the worker that it came from; empty for the main thread.
};

// Speaks the Chrome DevTools protocol with a Node process's main thread, and through that with its
// workers. Each thread answers in the order in which it was asked.
class InspectorConnection {
 public:
  // `socket` is connected to the inspector's port, and `path` names its WebSocket.
  InspectorConnection(Descriptor socket, std::string_view path);

  // It closes if the peer leaves, stops reading, or sends something that is not a message.
  bool is_open() const { return socket_.is_open(); }
  void Close() { socket_.Close(); }

  // Returns the id that the reply will have. `parameters` is a JSON object. `worker` is a session
  // that the event NodeWorker.attachedToWorker named.
  int64_t Send(std::string_view method, std::string_view parameters = "{}",
               std::string_view worker = "");

  // Has a thread run JavaScript. An exception neither reaches the program nor pauses a debugger.
  int64_t Evaluate(std::string_view expression, std::string_view worker = "");

  // The same for an expression that may use `require`, and whose value the reply is to have.
  int64_t Compute(std::string_view expression, std::string_view worker = "");

  // The next message, if there is one by the end of `wait`, which may be 0.
  std::optional<InspectorMessage> Receive(std::chrono::milliseconds wait);

 private:
  int64_t SendScript(std::string_view expression, std::string_view more_parameters,
                     std::string_view worker);

  WebSocket socket_;
  int64_t last_id_ = 0;
};

}  // namespace tickscope::internal
