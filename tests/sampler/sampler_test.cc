#include <gmock/gmock.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>

#include "logged_run.h"

namespace tickscope::sampling {
namespace {

using testing::AnyOf;
using testing::ContainsRegex;
using testing::Each;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Sampler, LogsStacksHostCallsAndActivities) {
  LoggedRun run;
  Sampler& sampler = run.sampler();
  run.Add("never sampled");
  sampler.At(run.Add("outer"), 3);
  sampler.Start(run.path());
  {
    const Sampler::Call call(sampler);
    sampler.At(run.Add("inner"), 7);
    run.WaitFor("outer+3;inner+7");
    const Sampler::Call host(sampler, sampler.AddHostFunction("read"));
    run.WaitFor("outer+3;inner+7;read+0");
  }
  sampler.SetActivity(TICKSCOPE_COLLECTING_GARBAGE);
  run.WaitFor("outer+3;(garbage collector)");
  sampler.SetActivity(TICKSCOPE_COMPILING);
  run.WaitFor("outer+3;(compiler)");
  const tickscope_counts counts = sampler.Stop();

  EXPECT_EQ(counts.taken, run.Stacks().size());
  EXPECT_THAT(run.Text(), StartsWith("tickscope-sampler,1,0,Test VM\nprofiler,begin,1000\n"));
  EXPECT_THAT(run.Text(), EndsWith("profiler,end\n"));
  EXPECT_THAT(run.Text(), Not(HasSubstr("never")));
}

TEST(Sampler, CopiesAndEscapesWhatDescribesABlock) {
  LoggedRun run;
  run.sampler().AddOpcode(1, "LOAD");
  {
    const std::string name = "a, b\n\\é\xed\xa0\xbd\xed\xb8\x80";
    const tickscope_instruction listing[] = {{0, 1, 4, "r0, \"x\""}, {2, 9, 0, nullptr}};
    run.sampler().At(run.sampler().AddBlock({name.c_str(), "my file", 3, 5, listing, 2}), 2);
  }
  run.sampler().Start(run.path());
  run.WaitFor("+2");
  EXPECT_THAT(run.Text(), HasSubstr(R"(,5,a\x2c\x20b\x0a\\é😀 my\x20file:3:0,0x6ffffffff,~)"));
  EXPECT_THAT(run.Text(), HasSubstr(R"(,0x600000000,0,4,LOAD,r0\x2c \x22x\x22,2,0,opcode_9,)"));
}

TEST(Sampler, RefusesInvalidBlocks) {
  Sampler sampler("");
  const tickscope_instruction backwards[] = {{1}, {0}};
  EXPECT_THROW(sampler.AddBlock({.size = 0}), std::invalid_argument);
  EXPECT_THROW(sampler.AddBlock({.size = UINT32_MAX}), std::invalid_argument);
  EXPECT_THROW(sampler.AddBlock({.size = 2, .instruction_count = 1}), std::invalid_argument);
  EXPECT_THROW(sampler.AddBlock({.size = 2, .instructions = backwards, .instruction_count = 2}),
               std::invalid_argument);
  EXPECT_THROW(sampler.AddBlock({.size = 1, .instructions = backwards, .instruction_count = 1}),
               std::invalid_argument);
}

TEST(Sampler, ReportsMisuseAndFilesThatCannotBeWritten) {
  LoggedRun run;
  tickscope_sampler* sampler = run.sampler().get();
  const char* path = run.path().c_str();
  EXPECT_EQ(tickscope_sampler_stop(sampler, nullptr), EINVAL);
  EXPECT_EQ(tickscope_sampler_start(sampler, path, 0), EINVAL);
  EXPECT_EQ(tickscope_sampler_start(sampler, (run.path() + "/x").c_str(), 1), ENOTDIR);
  if (std::filesystem::exists("/dev/full")) {
    EXPECT_EQ(tickscope_sampler_start(sampler, "/dev/full", 1), ENOSPC);
  }
  EXPECT_EQ(tickscope_sampler_start(sampler, path, 1), 0);
  EXPECT_EQ(tickscope_sampler_start(sampler, path, 1), EBUSY);
}

TEST(Sampler, ASecondLogStandsAlone) {
  LoggedRun run;
  run.sampler().At(run.Add("f"), 1);
  for (int i = 0; i < 2; ++i) {
    run.sampler().Start(run.path());
    run.WaitFor("+1");
    run.sampler().Stop();
    EXPECT_THAT(run.Stacks(), Each("f+1"));
  }
}

TEST(Sampler, ARetiredBlockThatIsStillPublishedIsUnknown) {
  LoggedRun run;
  const tickscope_block block = run.Add("f");
  run.sampler().At(block, 1);
  run.sampler().Start(run.path());
  run.WaitFor("f+1");
  run.sampler().Retire(block);
  run.WaitFor("?");
}

// An offset repeats its block's number, so a sample with another's name or offset shows.
TEST(Sampler, BlocksComeAndGoOnTwoThreadsWhileSampling) {
  LoggedRun run;
  Sampler& sampler = run.sampler();
  sampler.Start(run.path(), 10'000);
  std::atomic<bool> done = false;
  std::thread compiler([&] {
    while (!done) {
      sampler.Retire(run.Add("unused"));
      std::this_thread::yield();
    }
  });
  uint32_t turn = 0;
  run.RunUntil(500, "f", [&] {
    const uint32_t digit = ++turn % 3;
    const tickscope_block block = run.Add("f" + std::to_string(digit));
    {
      const Sampler::Call call(sampler);
      for (int i = 0; i < 1000; ++i) sampler.At(block, digit);
    }
    sampler.Retire(block);
  });
  done = true;
  compiler.join();
  sampler.Stop();
  EXPECT_THAT(run.Stacks(), Each(AnyOf("f0+0", "f1+1", "f2+2", "(idle)+0")));
  EXPECT_THAT(run.Text(), HasSubstr("code-delete,"));
}

TEST(PolledSampler, BlocksAreRetiredRightAfterTheirSample) {
  LoggedRun run;
  tickscope_sampler* sampler = run.sampler().get();
  const tickscope_block outer = run.Add("outer");
  ASSERT_EQ(tickscope_sampler_start_polled(sampler, run.path().c_str(), 10'000), 0);
  run.RunUntil(500, "", [&] {
    if (!tickscope_sample_is_due(sampler)) return;
    const tickscope_frame frames[] = {{run.Add("inner"), 2}, {outer, 9}};
    tickscope_hand_over(sampler, frames, 2);
    run.sampler().Retire(frames[0].block);
  });
  run.sampler().Stop();
  EXPECT_THAT(run.Stacks(), Each("outer+9;inner+2"));
}

void WaitUntilDue(const tickscope_sampler* sampler, uint32_t count) {
  while (__atomic_load_n(&sampler->due, __ATOMIC_RELAXED) < count)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

TEST(PolledSampler, OneAnswerCoversALongHostCall) {
  LoggedRun run;
  tickscope_sampler* sampler = run.sampler().get();
  ASSERT_EQ(tickscope_sampler_start_polled(sampler, run.path().c_str(), 50'000), 0);
  WaitUntilDue(sampler, 4200);  // More than keep their exact times.
  const tickscope_frame frame = {TICKSCOPE_ANY_HOST_FUNCTION, 0};
  tickscope_hand_over(sampler, &frame, 1);
  EXPECT_GE(run.sampler().Stop().taken, 4200U);
  EXPECT_THAT(run.Stacks(), Each("(host call)+0"));
}

TEST(PolledSampler, CountsUnansweredSamplesAsLost) {
  LoggedRun run;
  ASSERT_EQ(tickscope_sampler_start_polled(run.sampler().get(), run.path().c_str(), 1000), 0);
  WaitUntilDue(run.sampler().get(), 5);
  const tickscope_counts counts = run.sampler().Stop();
  EXPECT_EQ(counts.taken, 0U);
  EXPECT_GE(counts.lost, 5U);
  EXPECT_THAT(run.Text(), ContainsRegex("\ntickscope-lost,[1-9]"));
  EXPECT_FALSE(tickscope_sample_is_due(run.sampler().get()));
}

}  // namespace
}  // namespace tickscope::sampling
