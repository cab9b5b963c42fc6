#include "cli/command.h"

#include "base/lists.h"
#include "cli/commands/commands.h"

namespace tickscope::internal {

std::span<const Command> AllCommands() {
#define TICKSCOPE_DESCRIBE(describe) describe(),
  static const std::vector<Command> commands = {TICKSCOPE_COMMANDS(TICKSCOPE_DESCRIBE)};
#undef TICKSCOPE_DESCRIBE
  return commands;
}

std::span<const Option> SharedOptions() {
  static const std::vector<Option> options = {
      {"--output", "FILE", "Write here, whole or not at all, and never over an input", "-o"},
      {"--json", "", "Machine-readable output"},
      {"--markdown", "", "Tables as Markdown, with no name shortened"},
      {"--measure", "time|allocated|live",
       "What is summed: time, bytes allocated, or bytes still held at the end"},
      {"--limit", "N", "Rows to show; 0 for all, the default with --json"},
      {"--range", "A,B",
       "Only this time span; in ms, or with units: 1.5s,2m. Either end may be empty"},
      {"--process", "PID", "Only these processes"},
      {"--thread", "N", "Only these threads, counted from 0 in order of input"},
      {"--state", "LIST",
       "Only these VM states: js, gc, parser, bytecode-compiler, compiler, other, external, "
       "atomics-wait, idle, logging"},
      {"--focus", "RE", "Keep only samples with a frame whose name or file matches"},
      {"--ignore", "RE", "Drop samples with such a frame"},
      {"--hide", "RE", "Drop such frames, charging their callers"},
      {"--app", "", "Keep only the app's frames, and charge all else to the line that called it"},
      {"--route", "RE", "Only the work of matching routes, as `run --requests` records them"},
      {"--no-inline", "", "Charge inlined calls to the function that they were inlined into"},
      {"--no-gc-callers", "",
       "Do not charge garbage collection to the code that ran just before it"},
      {"--source-map", "FILE", "Use this source map for the script that it fits; may be repeated"},
      {"--no-source-maps", "", "Show generated code, and look for no maps"},
      {"--path-map", "FROM=TO", "Look for files recorded below FROM in TO"},
      {"--symbols", "FILE",
       "Take native symbols from this perf map or MSVC map, and open no binary"},
      {"--target", "DIR", "Look for the binaries below this folder"},
      {"--apk-embedded-library", "FILE", "The library that an Android log calls *.apk"},
      {"--strict", "", "Stop at the first damaged record"},
      {"--jobs", "N", "Threads to use; by default one for each processor"},
  };
  return options;
}

std::vector<Option> OptionsOf(const Command& command) {
  std::vector<Option> options = command.options;
  if (!command.takes_shared_options) return options;
  const auto is_taken = [&](std::string_view spelling) {
    return AnyOf(command.options,
                 [&](const Option& own) { return own.name == spelling || own.alias == spelling; });
  };
  for (Option shared : SharedOptions()) {
    if (is_taken(shared.alias)) shared.alias = {};
    if (!is_taken(shared.name)) options.push_back(shared);
  }
  return options;
}

}  // namespace tickscope::internal
