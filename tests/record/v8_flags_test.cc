#include "record/engines/v8_flags.h"

#include <gtest/gtest.h>

#include "base/text/strings.h"
#include "support/scratch_folder.h"

namespace tickscope::internal {
namespace {

// The names of the flags chosen, after the three that every V8 gets.
std::string ChosenV8Flags(std::string_view known, const RecordOptions& options,
                          const std::vector<std::string>& own = {}) {
  std::string listing;
  for (std::string_view flag : Split(known, ' '))
    listing.append("\n  ").append(flag).append(" (x)");
  const ScratchFolder folder;
  const auto flags = V8RecordingFlags(listing, options, own, ToolFolder(folder.path()));
  std::string names;
  for (size_t i = 3; i < flags.size(); ++i) names += flags[i].substr(0, flags[i].find('=')) + " ";
  return names;
}

TEST(V8Flags, FollowWhatTheEngineKnows) {
  EXPECT_EQ(ChosenV8Flags("--trace-ic", {.ics = true}), "");
  EXPECT_EQ(ChosenV8Flags("--trace-ic --log-source-code", {.ics = true}),
            "--log-source-code --trace-ic ");
  EXPECT_EQ(ChosenV8Flags("--log-ic --log-source-code", {.ics = true}),
            "--log-source-code --log-ic ");
  EXPECT_EQ(ChosenV8Flags("--log-ic --log-timer-events --log-deopt-more", {}), "");
  EXPECT_EQ(ChosenV8Flags("--sparkplug", {.all_lines = true}), "--no-sparkplug ");
  EXPECT_EQ(ChosenV8Flags("--log-timer-events", {.timers = true}), "--log-timer-events ");
}

TEST(V8Flags, TurnOffShortCallsOnceForLinesOrBytecode) {
  EXPECT_EQ(ChosenV8Flags("--short-builtin-calls", {}), "");
  for (const RecordOptions& options : {RecordOptions{.bytecode = true},
                                       {.all_lines = true},
                                       {.bytecode = true, .all_lines = true}}) {
    EXPECT_EQ(ChosenV8Flags("--short-builtin-calls", options), "--no-short-builtin-calls ");
  }
}

TEST(V8Flags, NeverRedirectTracesUnasked) {
  EXPECT_EQ(ChosenV8Flags("--log-deopt", {}), "");
  EXPECT_EQ(ChosenV8Flags("--log-deopt", {.deopts = true}),
            "--log-deopt --redirect-code-traces --redirect-code-traces-to ");
  EXPECT_EQ(ChosenV8Flags("--log-deopt --prof-include-idle", {.deopts = true}),
            "--prof-include-idle --log-deopt ");
}

TEST(V8Flags, LeaveTheUsersOwnTracesAlone) {
  EXPECT_EQ(ChosenV8Flags("--log-deopt", {}, {"--trace_deopt"}), "--log-deopt ");
  EXPECT_EQ(ChosenV8Flags("--log-deopt", {.deopts = true}, {"--trace-opt"}), "");
}

TEST(V8Flags, ThoseThatChangeSpeedAreListed) {
  RecordedProcess process;
  DescribeV8Flags("\n  --prof (x)\n  --maglev (x)\n  --max-old-space-size (x)",
                  {"--prof", "--no-maglev"}, {"--max_old_space_size=64", "--watch"}, process);
  EXPECT_EQ(process.v8_flags, (std::vector<std::string>{"--no-maglev", "--max-old-space-size=64"}));
  EXPECT_FALSE(process.logs_deopts);
}

}  // namespace
}  // namespace tickscope::internal
