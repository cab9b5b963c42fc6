#include <gtest/gtest.h>

#include <array>

#include "model/build/merge.h"
#include "support/log_text.h"

namespace tickscope::internal {
namespace {

TEST(MergeGrowth, EqualLogsAddOnlyTheirSamples) {
  const auto rows_after = [](size_t logs) {
    ProfileMerger merger;
    for (size_t i = 0; i < logs; ++i) {
      // The address of unknown code differs from run to run.
      merger.Add(LoadText(LogOfStacks("main;parse;Add\nmain;print\n") +
                          "script-source,1,/app/a.js,main()\n" + "tick,0x77770" +
                          std::to_string(i) + ",9000,0,0x0,0,0x1010\n")
                     .profile);
    }
    const Profile merged = std::move(merger).Finish();
    EXPECT_EQ(merged.threads.size(), logs);
    for (const Thread& thread : merged.threads) EXPECT_EQ(thread.samples.size(), 3U);
    return std::array{merged.strings.size(), merged.scripts.size(), merged.functions.size(),
                      merged.code.size(),    merged.frames.size(),  merged.stacks.size()};
  };
  EXPECT_EQ(rows_after(50), rows_after(2));
}

}  // namespace
}  // namespace tickscope::internal
