#include "record/inspector/connection.h"

#include "base/error.h"
#include "base/text/json_writer.h"
#include "model/recording.h"

namespace tickscope::internal {
namespace {

constexpr WebLimits kSessionLimits{.wait = std::chrono::seconds(2),
                                   .message_bytes = size_t{256} << 20};

std::string AsJsonString(std::string_view text) {
  StringSink out;
  WriteJsonString(text, out);
  return out.text();
}

}  // namespace

InspectorConnection::InspectorConnection(Descriptor socket, std::string_view path)
    : socket_(std::move(socket), path, kSessionLimits) {}

int64_t InspectorConnection::Send(std::string_view method, std::string_view parameters,
                                  std::string_view worker) {
  const auto request = [&](std::string_view name, std::string_view object) {
    return fmt::format(R"({{"id":{},"method":"{}","params":{}}})", ++last_id_, name, object);
  };
  std::string text = request(method, parameters);
  const int64_t id = last_id_;
  if (!worker.empty()) {
    text = request("NodeWorker.sendMessageToWorker",
                   fmt::format(R"({{"sessionId":{},"message":{}}})", AsJsonString(worker),
                               AsJsonString(text)));
  }
  socket_.Send(text);
  return id;
}

int64_t InspectorConnection::Evaluate(std::string_view expression, std::string_view worker) {
  return SendScript(expression, "", worker);
}

int64_t InspectorConnection::Compute(std::string_view expression, std::string_view worker) {
  return SendScript(expression, R"(,"includeCommandLineAPI":true,"returnByValue":true)", worker);
}

int64_t InspectorConnection::SendScript(std::string_view expression,
                                        std::string_view more_parameters, std::string_view worker) {
  // The name makes readers count the script's time as the recorder's, and not as the program's.
  const std::string script =
      fmt::format("{}\n//# sourceURL={}inspector.js", expression, kRecorderScriptFolder);
  return Send(
      "Runtime.evaluate",
      fmt::format(R"({{"expression":{},"silent":true{}}})", AsJsonString(script), more_parameters),
      worker);
}

std::optional<InspectorMessage> InspectorConnection::Receive(std::chrono::milliseconds wait) {
  std::optional<std::string> text = socket_.Receive(wait);
  if (!text) return std::nullopt;
  try {
    JsonDocument document(std::move(*text), "message");
    if (document.root()["method"].String() != "NodeWorker.receivedMessageFromWorker")
      return InspectorMessage{std::move(document), ""};
    const Json wrapper = document.root()["params"];
    return InspectorMessage{{std::string(wrapper["message"].String().value_or("")), "message"},
                            std::string(wrapper["sessionId"].String().value_or(""))};
  } catch (const Error&) {
    Close();
    return std::nullopt;
  }
}

}  // namespace tickscope::internal
