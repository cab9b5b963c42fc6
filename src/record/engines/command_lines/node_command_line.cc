#include "record/engines/command_lines/node_command_line.h"

#include <algorithm>
#include <optional>

#include "base/lists.h"
#include "base/text/strings.h"
#include "record/engines/command_lines/engine_help.h"
#include "record/engines/command_lines/leading_options.h"

namespace tickscope::internal {
namespace {

// The options of Node 20 to 26 that take the next word, and two that earlier versions had. A
// running process cannot be asked for its help, so `attach` has only this list.
constexpr std::string_view kNodeValueOptions =
    " -C -e -p -pe -r --allow-fs-read --allow-fs-write --bench-isolation --bench-name-pattern "
    "--bench-reporter --bench-reporter-destination --bench-samples --bench-warmup --build-sea "
    "--build-snapshot-config --conditions --cpu-prof-dir --cpu-prof-interval --cpu-prof-name "
    "--debug-port --diagnostic-dir --disable-proto --disable-warning --dns-result-order "
    "--env-file --env-file-if-exists --es-module-specifier-resolution --eval "
    "--experimental-default-type --experimental-loader --experimental-package-map "
    "--experimental-policy --experimental-sea-config --experimental-specifier-resolution "
    "--experimental-test-isolation --experimental-test-tag-filter --heap-prof-dir "
    "--heap-prof-interval --heap-prof-name --heapsnapshot-near-heap-limit --heapsnapshot-signal "
    "--icu-data-dir --import --input-type --inspect-port --inspect-publish-uid --loader "
    "--localstorage-file --max-http-header-size --max-old-space-size-percentage "
    "--network-family-autoselection-attempt-timeout --openssl-config --policy-integrity --print "
    "--redirect-warnings --report-dir --report-directory --report-filename --report-signal "
    "--require --run --secure-heap --secure-heap-min --snapshot-blob --test-concurrency "
    "--test-coverage-branches --test-coverage-exclude --test-coverage-functions "
    "--test-coverage-include --test-coverage-lines --test-global-setup --test-isolation "
    "--test-name-pattern --test-random-seed --test-reporter --test-reporter-destination "
    "--test-rerun-failures --test-shard --test-skip-pattern --test-timeout --title "
    "--tls-cipher-list --tls-keylog --trace-event-categories --trace-event-file-pattern "
    "--trace-require-module --unhandled-rejections --use-largepages --v8-pool-size --vfs-load "
    "--vfs-mount --watch-kill-signal --watch-path ";

}  // namespace

bool NodeCommandLine::HasOneOf(std::string_view spaced_list) const {
  return AnyOf(flags,
               [&](std::string_view flag) { return IsOneOf(TakeUntil(flag, '='), spaced_list); });
}

NodeCommandLine ReadNodeCommandLine(const std::vector<std::string>& arguments,
                                    std::string_view node_options,
                                    const std::function<std::string()>& ask_help) {
  std::optional<EngineHelp> help;
  const auto is_value = [&](std::string_view option, size_t index) {
    std::string name(option);
    std::replace(name.begin(), name.end(), '_', '-');
    if (IsOneOf(name, kNodeValueOptions)) return true;
    // Node 26 lists both of these with a value, but no longer takes it from the next word.
    if (name == "--experimental-default-config-file") return false;
    if (name == "--experimental-config-file") return arguments[index].ends_with(".json");
    // Node is slow to print its help, so it is asked only if a later word could be the script.
    if (!ask_help || index + 1 == arguments.size()) return false;
    if (!help) help.emplace(ask_help());
    return help->TakesValue(name);
  };
  LeadingOptions options = ReadLeadingOptions(arguments, 1, is_value);
  NodeCommandLine line{std::move(options.flags), std::move(options.operand)};
  for (std::string_view flag : Split(node_options, ' ')) line.flags.emplace_back(flag);
  if (line.HasOneOf(" -e --eval -p --print -pe ")) line.script = "[eval]";
  if (line.HasOneOf(" --run ")) line.script.clear();  // Operands go to the package's script.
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
