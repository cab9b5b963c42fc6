#include "run_folder/sample_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

std::string PathOf(const Profile& profile, StackId stack) {
  std::string path;
  for (const FrameId frame : profile.stacks.Labels(stack))
    path += fmt::format("{}:{};", profile.strings[profile.FunctionOf(frame).name],
                        profile.frames[frame].line);
  return path;
}

// A recording whose writer empties its tables now and then, with each tick's true stack by its
// time.
struct RandomRecording {
  explicit RandomRecording(uint32_t seed) {
    std::mt19937 random(seed);
    SampleFileWriter writer({.process_id = 1, .thread_id = 1}, true);
    ProfileBuilder builder;
    lines = {writer.HeaderLine()};
    for (int batch_count = 0; batch_count < 30; ++batch_count) {
      SampleBatch batch;
      for (uint32_t ticks = 1 + random() % 4; ticks > 0; --ticks) {
        StackId stack = StackTree::kRoot;
        for (uint32_t depth = 1 + random() % 4; depth > 0; --depth) {
          const FunctionId function =
              builder.InternFunction(FunctionKind::kJs, fmt::format("f\"{}\n", random() % 9));
          const Frame frame{.code = builder.InternCode(function, Tier::kBaseline, kNo<ScriptId>),
                            .line = static_cast<uint32_t>(random() % 3)};
          stack = builder.profile().stacks.Intern(stack, builder.InternFrame(frame));
        }
        batch.ticks.push_back({std::ssize(truth), stack, VmState::kJs});
        truth.push_back(PathOf(builder.profile(), stack));
      }
      lines.push_back(writer.BatchLine(builder.profile(), batch));
      if (const uint32_t chance = random() % 10; chance == 0) {
        builder = ProfileBuilder();
        writer.RestartAll();
      } else if (chance == 1) {
        builder.profile().stacks = StackTree();
        writer.RestartStacks();
      }
    }
  }

  std::string TextWithout(size_t lost_line) const {
    std::string text;
    for (size_t i = 0; i < lines.size(); ++i)
      text += (i == lost_line ? lines[i].substr(0, lines[i].size() / 2) : lines[i]) + "\n";
    return text;
  }

  std::vector<std::string> lines;
  std::vector<std::string> truth;
};

TEST(SampleFile, GivesBackEveryStackAcrossRestarts) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const RandomRecording recording(seed);
    ProfileBuilder builder;
    Notes notes;
    const SampleFile file = ParseSampleFile(recording.TextWithout(SIZE_MAX), "f", builder, notes)
                                .value_or(SampleFile());
    std::vector<std::string> read;
    for (const StoredTick& tick : file.all.ticks)
      read.push_back(PathOf(builder.profile(), tick.stack));
    EXPECT_EQ(read, recording.truth);
    EXPECT_TRUE(notes.all().empty());
  }
}

TEST(SampleFile, ALostLineLeavesMarkedGapsAndNoWrongName) {
  for (uint32_t seed = 0; seed < 6; ++seed) {
    const RandomRecording recording(seed);
    for (size_t lost = 1; lost < recording.lines.size(); ++lost) {
      ProfileBuilder builder;
      Notes notes;
      const SampleFile file =
          ParseSampleFile(recording.TextWithout(lost), "f", builder, notes).value_or(SampleFile());
      EXPECT_EQ(notes.all().size(), 1U);
      EXPECT_GE(file.all.ticks.size() + 4, recording.truth.size());
      for (const StoredTick& tick : file.all.ticks) {
        const std::string path = PathOf(builder.profile(), tick.stack);
        const auto read = Split(path, ';');
        const auto truth = Split(recording.truth[tick.time], ';');
        ASSERT_LE(read.size(), truth.size());
        for (size_t from_end = 1; from_end <= read.size(); ++from_end) {
          const std::string_view frame = read[read.size() - from_end];
          EXPECT_TRUE(frame.starts_with('(') || frame == truth[truth.size() - from_end])
              << "seed " << seed << ", line " << lost;
        }
      }
    }
  }
}

TEST(SampleFile, ALineThatAKillCutShortIsNoDamage) {
  const RandomRecording recording(1);
  ProfileBuilder builder;
  Notes notes;
  const std::string text =
      recording.lines[0] + "\n" + recording.lines[1] + "\n" + recording.lines[2].substr(0, 40);
  EXPECT_FALSE(ParseSampleFile(text, "f", builder, notes).value_or(SampleFile()).all.ticks.empty());
  EXPECT_TRUE(notes.all().empty());
}

}  // namespace

}  // namespace tickscope::internal
