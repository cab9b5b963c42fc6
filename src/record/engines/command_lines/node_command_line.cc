#include "record/engines/command_lines/node_command_line.h"

#include "base/lists.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

// `spaced_list` has a space before and after each of its words.
bool IsOneOf(std::string_view word, std::string_view spaced_list) {
  return Contains(spaced_list, " " + std::string(word) + " ");
}

}  // namespace

bool NodeCommandLine::HasOneOf(std::string_view spaced_list) const {
  return AnyOf(flags,
               [&](std::string_view flag) { return IsOneOf(TakeUntil(flag, '='), spaced_list); });
}

NodeCommandLine ReadNodeCommandLine(const std::vector<std::string>& arguments,
                                    std::string_view node_options) {
  constexpr std::string_view kTakeValues =
      " -e --eval -p --print -pe -r --require --import --loader --experimental-loader -C "
      "--conditions --env-file --env-file-if-exists --input-type --title --run --watch-path "
      "--test-reporter --test-reporter-destination --test-name-pattern --test-concurrency "
      "--test-timeout --disable-warning --unhandled-rejections --inspect-port ";
  NodeCommandLine line;
  for (size_t i = 1; i < arguments.size() && line.script.empty(); ++i) {
    if (!arguments[i].starts_with('-') || arguments[i] == "-") {
      line.script = arguments[i];
    } else if (IsOneOf(line.flags.emplace_back(arguments[i]), kTakeValues)) {
      ++i;
    }
  }
  for (std::string_view flag : Split(node_options, ' ')) line.flags.emplace_back(flag);
  if (line.HasOneOf(" -e --eval -p --print -pe ")) line.script = "[eval]";
  if (line.HasOneOf(" --test ")) line.script = "[test runner]";
  return line;
}

std::string_view PackageManagerOf(std::string_view script) {
  std::string_view name = BaseName(script);
  const std::string_view stem = name.substr(0, name.find_first_of("-."));
  if (!IsOneOf(stem, " npm npx yarn yarnpkg pnpm pnpx corepack ")) return {};
  name.remove_prefix(stem.size());
  const bool has_version = name.size() > 1 && IsDigit(name[1]);
  return name.empty() || has_version || IsOneOf(name, " .js .cjs .mjs -cli.js -prefix.js ") ? stem
                                                                                            : "";
}

}  // namespace tickscope::internal
