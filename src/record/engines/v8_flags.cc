#include "record/engines/v8_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "record/engines/ask_engine.h"

namespace tickscope::internal {
namespace {

std::string WithDashes(std::string_view text) {
  std::string dashed(text);
  std::replace(dashed.begin(), dashed.end(), '_', '-');
  return dashed;
}

bool HasFlagStarting(const std::vector<std::string>& flags,
                     std::initializer_list<std::string_view> starts) {
  return AnyOf(flags, [&](const std::string& flag) {
    return AnyOf(starts,
                 [&](std::string_view start) { return WithDashes(flag).starts_with(start); });
  });
}

// Before V8 14, --log-deopt also prints each deoptimisation on the program's standard output,
// unless all of V8's code traces are redirected to a file. V8 opens that file again for each trace,
// and aborts the program if it cannot. So traces are redirected only if the user accepts that risk
// with --deopts, and has asked for no traces that would be redirected too.
void AddDeoptFlags(std::string_view listing, const RecordOptions& options,
                   const std::vector<std::string>& own_flags, const ToolFolder& tools,
                   std::vector<std::string>& flags) {
  if (IsFromV8Fourteen(listing) ||
      HasFlagStarting(own_flags, {"--trace-deopt", "--redirect-code-traces"})) {
    flags.emplace_back("--log-deopt");
  } else if (options.deopts &&
             !HasFlagStarting(own_flags, {"--trace-opt", "--trace-osr", "--trace-turbo",
                                          "--print-opt", "--print-code", "--print-maglev"})) {
    const std::string traces = tools.path() + "/code-traces";  // V8 refuses /dev/null.
    WriteToolFile(traces, "", 0622);
    flags.insert(flags.end(),
                 {"--log-deopt", "--redirect-code-traces", "--redirect-code-traces-to=" + traces});
  }
}

}  // namespace

std::string V8FlagListing(const std::string& program, const std::string& argument,
                          const ToolFolder& tools) {
  std::string listing = WithDashes(AskEngine(program, argument, tools));
  if (!ListsV8Flag(listing, "--prof")) {
    throw Error("{}: cannot be recorded: `{} {}` does not list V8's --prof", program,
                BaseName(program), argument);
  }
  return listing;
}

bool ListsV8Flag(std::string_view listing, std::string_view flag) {
  return Contains(listing, fmt::format("\n  {} (", flag));
}

bool UsesMaglev(std::string_view listing) { return Contains(listing, "default: --maglev\n"); }

bool IsFromV8Fourteen(std::string_view listing) {
  return ListsV8Flag(listing, "--prof-include-idle");
}

std::vector<std::string> V8RecordingFlags(std::string_view listing, const RecordOptions& options,
                                          const std::vector<std::string>& own_flags,
                                          const ToolFolder& tools) {
  const auto has = [&](std::string_view flag) { return ListsV8Flag(listing, flag); };
  std::string folder;
  for (const char c : tools.logs()) folder.append(c == '%' ? 2 : 1, c);
  // The time (%t) in each log's name lets the reader put all logs on one clock. It also keeps a
  // worker from overwriting the log of an earlier worker whose isolate had the same address.
  std::vector<std::string> flags = {"--prof", "--logfile-per-isolate",
                                    "--logfile=" + folder + "/%p-%t-v8.log"};
  if (has("--prof-sampling-interval"))
    flags.push_back(fmt::format("--prof-sampling-interval={}", options.interval_us));
  if (has("--log-source-code")) flags.emplace_back("--log-source-code");
  // Without idle ticks, a sampler that was late cannot be told from a wait.
  if (has("--prof-include-idle")) flags.emplace_back("--prof-include-idle");
  if (has("--log-deopt")) AddDeoptFlags(listing, options, own_flags, tools, flags);
  // In a V8 too old to log source code, --trace-ic prints instead of logging.
  if (options.ics && has("--log-source-code"))
    flags.emplace_back(has("--log-ic") ? "--log-ic" : "--trace-ic");
  if (options.timers) {
    for (const char* flag : {"--log-internal-timer-events", "--log-timer-events"}) {
      if (has(flag)) flags.emplace_back(flag);
    }
  }
  // Maglev compiles a loop's first turn separately, and then gives the whole body the head's
  // position.
  if (UsesMaglev(listing) && has("--maglev-loop-peeling"))
    flags.emplace_back("--no-maglev-loop-peeling");
  // This leaves the interpreter and TurboFan, the two tiers whose code has source positions.
  if (options.all_lines && has("--sparkplug")) flags.emplace_back("--no-sparkplug");
  if (options.all_lines && has("--maglev")) flags.emplace_back("--no-maglev");
  // With short calls of builtins, V8 11 loses the innermost frame if that is interpreted.
  if ((options.all_lines || options.bytecode) && has("--short-builtin-calls"))
    flags.emplace_back("--no-short-builtin-calls");
  return flags;
}

void DescribeV8Flags(std::string_view listing, const std::vector<std::string>& recording_flags,
                     const std::vector<std::string>& own_flags, RecordedProcess& process) {
  process.logs_deopts = HasFlagStarting(recording_flags, {"--log-deopt"}) ||
                        HasFlagStarting(own_flags, {"--log-deopt"});
  std::vector<std::string>& listed = process.v8_flags.emplace();
  for (const std::vector<std::string>* flags : {&recording_flags, &own_flags}) {
    for (const std::string& flag : *flags) {
      const std::string name = WithDashes(flag.substr(0, flag.find('=')));
      std::string_view stem = name;
      if (!ConsumePrefix(stem, "--no-")) ConsumePrefix(stem, "--");
      const bool only_records = HasFlagStarting(
          {name}, {"--prof", "--logfile", "--log-source-code", "--log-deopt", "--redirect-code"});
      if (!only_records && ListsV8Flag(listing, fmt::format("--{}", stem)))
        listed.push_back(name + flag.substr(name.size()));
    }
  }
}

}  // namespace tickscope::internal
