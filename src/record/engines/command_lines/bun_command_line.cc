#include "record/engines/command_lines/bun_command_line.h"

#include "base/error.h"
#include "base/lists.h"
#include "base/text/json_reader.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "record/engines/command_lines/leading_options.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kBunScriptEndings = " .js .jsx .mjs .cjs .ts .tsx .mts .cts ";
// Bun's help shows these like options that take the next word, but their value needs the "=".
constexpr std::string_view kBunOptionalValues =
    " -c --config --inspect --inspect-brk --inspect-wait ";
// The subcommands and short forms that Bun's help does not list.
constexpr std::string_view kBunUnlistedTools =
    " a c i r rm ci uninstall list whoami help completions patch-commit ";
// With these, Bun starts the scripts of packages, or a compiled program that takes no preload.
constexpr std::string_view kBunLauncherOptions =
    " -F --filter --workspaces --parallel --sequential --aot-program-file ";

// Whether the nearest package.json, in `folder` or above it, has a script of this name.
bool IsPackageScript(std::string_view name, const std::string& folder, const Files& files) {
  for (std::string at = files.RealPath(folder);; at.resize(at.rfind('/'))) {
    if (const auto text = files.ReadWhole(at + "/package.json")) {
      try {
        const JsonDocument package(std::string(WithoutByteOrderMark(*text)), "package.json");
        return !package.root()["scripts"][name].is_absent();
      } catch (const Error&) {
        // Bun also accepts comments and trailing commas.
        return Contains(*text, "\"" + std::string(name) + "\":");
      }
    }
    if (!Contains(at, "/")) return false;
  }
}

// Whether Bun finds a module at `path`, to which it may add an ending or a folder's entry point.
bool IsModulePath(const std::string& path, const Files& files) {
  const auto is_file = [&](const std::string& name) {
    return files.Is(name, FileStatus::Kind::kRegular);
  };
  return is_file(path + "/package.json") ||
         AnyOf(Split(Trim(kBunScriptEndings), ' '),
               [&](std::string_view ending) {
                 return is_file(path + std::string(ending)) ||
                        is_file(path + "/index" + std::string(ending));
               }) ||
         is_file(path);
}

// `run` prefers a package's script to a file. Without it, a script file's whole name comes first.
bool RunsModule(const std::string& target, bool has_run, const std::string& folder,
                const Files& files) {
  if (target == "-") return true;
  if (target.empty() || target.ends_with(".sh")) return false;
  const std::string path = target.starts_with('/') ? target : PathIn(folder, target);
  const size_t dot = target.rfind('.');
  const bool has_ending =
      dot != std::string::npos && IsOneOf(target.substr(dot), kBunScriptEndings);
  if (!has_run && has_ending && files.Is(path, FileStatus::Kind::kRegular)) return true;
  if (IsPackageScript(target, folder, files)) return false;
  return has_ending || Contains(target, "/") || IsModulePath(path, files);
}

}  // namespace

BunCommandLine ReadBunCommandLine(const std::vector<std::string>& arguments, const EngineHelp& help,
                                  const Files& files) {
  using enum BunCommandLine::Job;
  const auto is_value = [&](std::string_view option, size_t) {
    return help.TakesValue(option) && !IsOneOf(option, kBunOptionalValues);
  };
  LeadingOptions options = ReadLeadingOptions(arguments, 1, is_value);
  const bool has_run = options.operand == "run";
  if (has_run) {
    const std::vector<std::string> earlier = std::move(options.flags);
    options = ReadLeadingOptions(arguments, options.next, is_value);
    options.flags.insert(options.flags.begin(), earlier.begin(), earlier.end());
  }
  if (options.Find(" -e --eval -p --print ")) return {kScript, "[eval]"};
  const std::string& target = options.operand;
  if (options.Find(kBunLauncherOptions)) return {kOther, target};
  if (!has_run && target == "test") return {kTests, "[test runner]"};
  const bool is_tool =
      !has_run && (help.ListsCommand(target) || IsOneOf(target, kBunUnlistedTools));
  const bool runs_module =
      !is_tool &&
      RunsModule(target, has_run, std::string(options.Find(" --cwd ").value_or(".")), files);
  return {runs_module ? kScript : kOther, target};
}

}  // namespace tickscope::internal
