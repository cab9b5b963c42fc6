#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

#include "base/text/json_reader.h"
#include "base/text/json_writer.h"
#include "os/process/launch.h"

// The WebAssembly build has no operating system. It asks its host, which is Node or a browser, for
// files and processes. This folder implements the headers of `os` in that way, and
// hosts/exchange.cjs lists what a host can be asked.

namespace tickscope::internal {

class HostReply {
 public:
  explicit HostReply(std::string text) : document_(std::move(text), "the host's reply") {}

  Json value() const { return document_.root()["value"]; }
  std::string text() const { return std::string(value().Text()); }
  std::error_code error() const;

 private:
  JsonDocument document_;
};

// `request` is a JSON array: the name of a service, and its arguments.
HostReply SendToHost(std::string_view request);

void WriteForHost(const Launch& launch, JsonWriter& json);
template <typename Plain>
void WriteForHost(const Plain& value, JsonWriter& json) {
  json.Value(value);
}

template <typename... Arguments>
HostReply AskHost(std::string_view service, const Arguments&... arguments) {
  StringSink request;
  JsonWriter json(request);
  json.BeginArray().Value(service);
  (WriteForHost(arguments, json), ...);
  json.EndArray();
  return SendToHost(request.text());
}

// These take a number that the service "open" has given, or that of a standard stream. Reading
// returns the count, which is 0 at the end and on an error.
size_t ReadFromHost(int file, char* buffer, size_t capacity, std::error_code& error);
std::error_code WriteToHost(int file, std::string_view bytes);

}  // namespace tickscope::internal
