#include "model/build/merge.h"

#include <gmock/gmock.h>

#include <array>

#include "base/error.h"
#include "support/log_text.h"

namespace tickscope::internal {
namespace {

TEST(Merge, EqualLogsAddOnlyTheirSamples) {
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

TEST(Merge, KeepsTheMeasureAndRefusesAnotherWithoutChange) {
  const auto profile_of = [](const std::string& input, const Measure& measure) {
    Profile profile = LoadText("a;b 1\n").profile;
    profile.measure = measure;
    profile.threads[ThreadId{0}].input = input;
    return profile;
  };
  const Measure heap{"inuse_space", Unit::kBytes};
  for (size_t count = 1; count <= 2; ++count) {
    ProfileMerger merger;
    for (size_t i = 0; i < count; ++i) merger.Add(profile_of("heap.pb", heap));
    EXPECT_THAT([&] { merger.Add(profile_of("cpu.pb", {})); },
                testing::ThrowsMessage<Error>(
                    testing::StrEq("cpu.pb: it measures time, but heap.pb measures inuse_space "
                                   "(bytes); give them to separate commands")));
    const Profile merged = std::move(merger).Finish();
    EXPECT_TRUE(merged.measure == heap);
    EXPECT_EQ(merged.threads.size(), count);
  }
}

}  // namespace
}  // namespace tickscope::internal
