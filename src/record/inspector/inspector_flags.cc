#include "record/inspector/inspector_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "os/process/proc_files.h"
#include "record/engines/command_lines/node_command_line.h"

namespace tickscope::internal {
namespace {

using FlagNames = std::initializer_list<std::string_view>;

// Node's own flags in the order in which it applies them, with the values that are separate words.
std::vector<std::string> WordsBeforeScript(const std::vector<std::string>& arguments,
                                           std::string_view node_options) {
  std::vector<std::string> words;
  for (const std::string_view word : Split(node_options, ' ')) words.emplace_back(word);
  const std::string script = ReadNodeCommandLine(arguments).script;
  for (size_t i = 1; i < arguments.size() && arguments[i] != "--"; ++i) {
    words.push_back(arguments[i]);
    if (arguments[i] == script) break;  // It is kept, as it may really be a flag's value.
  }
  return words;
}

// The forms are PORT, HOST and HOST:PORT, with an IPv6 host in brackets.
void ReadHostAndPort(std::string_view value, InspectorFlags& flags) {
  const size_t colon = value.rfind(':');
  if (const auto port = ParseInteger(value.substr(colon + 1))) {
    flags.port = static_cast<uint16_t>(*port);
    value = colon == std::string_view::npos ? "" : value.substr(0, colon);
  }
  if (!value.empty()) flags.host = value;
}

}  // namespace

InspectorFlags ParseInspectorFlags(const std::vector<std::string>& arguments,
                                   std::string_view node_options) {
  const std::vector<std::string> words = WordsBeforeScript(arguments, node_options);
  InspectorFlags flags;
  std::string permission_flag;
  bool allows_inspector = false;
  for (size_t i = 0; i < words.size(); ++i) {
    std::string_view joined_value = words[i];
    std::string name(TakeUntil(joined_value, '='));
    std::replace(name.begin(), name.end(), '_', '-');
    const std::string_view value =
        joined_value.empty() && i + 1 < words.size() ? words[i + 1] : joined_value;
    if (IsAmong(name, FlagNames{"--inspect", "--inspect-brk", "--inspect-wait"})) {
      flags.opens_at_start = true;
      ReadHostAndPort(joined_value, flags);
    } else if (IsAmong(name, FlagNames{"--inspect-port", "--debug-port"})) {
      ReadHostAndPort(value, flags);
    } else if (name == "--inspect-publish-uid") {
      flags.publishes_address = Contains(value, "http");
    } else if (IsAmong(name, FlagNames{"--permission", "--experimental-permission"})) {
      permission_flag = name;
    } else if (name == "--cpu-prof") {
      flags.profiles_itself = true;
    } else if (name == "--allow-inspector") {
      allows_inspector = true;
    } else if (name == "--disable-sigusr1") {
      flags.signal_obstacle = name;
    } else if (name.starts_with("--") && name.ends_with("-signal") && value == "SIGUSR1") {
      flags.signal_obstacle = name + "=SIGUSR1";
    }
  }
  if (!permission_flag.empty() && !allows_inspector) flags.signal_obstacle = permission_flag;
  return flags;
}

InspectorFlags InspectorFlagsOf(int64_t process_id) {
  constexpr size_t kMostBytes = size_t{1} << 20;
  const std::string environment =
      RealFiles().ReadStart(fmt::format("/proc/{}/environ", process_id), kMostBytes);
  std::string_view node_options;
  bool measures_coverage = false;
  for (std::string_view variable : Split(environment, '\0')) {
    if (ConsumePrefix(variable, "NODE_OPTIONS=")) node_options = variable;
    if (ConsumePrefix(variable, "NODE_V8_COVERAGE=")) measures_coverage = !variable.empty();
  }
  InspectorFlags flags = ParseInspectorFlags(CommandLineOf(process_id), node_options);
  flags.profiles_itself |= measures_coverage;
  return flags;
}

}  // namespace tickscope::internal
