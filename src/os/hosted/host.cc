#include "os/hosted/host.h"

#include <algorithm>
#include <utility>

// The module's only way out; see hosts/exchange.cjs.
extern "C" int32_t TickscopeExchange(int action, int file, const char* bytes, size_t size);

namespace tickscope::internal {
namespace {

enum HostAction : uint8_t { kRequest, kTakeReply, kRead, kWrite };

constexpr size_t kMostBytesAtOnce = size_t{1} << 30;

// Node's names for errors. Any other counts as an error of input or output.
constexpr std::pair<std::string_view, std::errc> kHostErrors[] = {
    {"EACCES", std::errc::permission_denied},
    {"EBUSY", std::errc::device_or_resource_busy},
    {"EEXIST", std::errc::file_exists},
    {"EFBIG", std::errc::file_too_large},
    {"EINVAL", std::errc::invalid_argument},
    {"EISDIR", std::errc::is_a_directory},
    {"ELOOP", std::errc::too_many_symbolic_link_levels},
    {"EMFILE", std::errc::too_many_files_open},
    {"ENAMETOOLONG", std::errc::filename_too_long},
    {"ENOENT", std::errc::no_such_file_or_directory},
    {"ENOSPC", std::errc::no_space_on_device},
    {"ENOSYS", std::errc::function_not_supported},
    {"ENOTDIR", std::errc::not_a_directory},
    {"EPERM", std::errc::operation_not_permitted},
    {"EPIPE", std::errc::broken_pipe},
    {"EROFS", std::errc::read_only_file_system},
};

HostReply TakeReply(int32_t size) {
  std::string text(size, '\0');
  TickscopeExchange(kTakeReply, 0, text.data(), text.size());
  return HostReply(std::move(text));
}

}  // namespace

std::error_code HostReply::error() const {
  const std::optional<std::string_view> code = document_.root()["error"].String();
  if (!code) return {};
  for (const auto& [name, error] : kHostErrors) {
    if (name == *code) return std::make_error_code(error);
  }
  return std::make_error_code(std::errc::io_error);
}

HostReply SendToHost(std::string_view request) {
  return TakeReply(TickscopeExchange(kRequest, 0, request.data(), request.size()));
}

void WriteForHost(const Launch& launch, JsonWriter& json) {
  json.BeginObject().Field("program", launch.program).List("words", launch.arguments);
  json.Field("outputFile", launch.output_file).Key("environment").BeginObject();
  for (const auto& [name, value] : launch.environment) json.Field(name, value);
  json.EndObject().EndObject();
}

size_t ReadFromHost(int file, char* buffer, size_t capacity, std::error_code& error) {
  const int32_t count =
      TickscopeExchange(kRead, file, buffer, std::min(capacity, kMostBytesAtOnce));
  if (count < 0) error = TakeReply(-count).error();
  return std::max(count, 0);
}

std::error_code WriteToHost(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const int32_t count =
        TickscopeExchange(kWrite, file, bytes.data(), std::min(bytes.size(), kMostBytesAtOnce));
    if (count < 0) return TakeReply(-count).error();
    bytes.remove_prefix(count);
  }
  return {};
}

}  // namespace tickscope::internal
