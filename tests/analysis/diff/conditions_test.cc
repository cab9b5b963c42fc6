#include <gmock/gmock.h>

#include "analysis/diff/diff.h"
#include "analysis/diff/run_set.h"
#include "support/made_up_run.h"

namespace tickscope::internal {
namespace {

Diff CompareMadeUp(MadeUpRun& was, MadeUpRun& is, const Filter& filter = {}) {
  RunSet before;
  RunSet after;
  before.Add(was.Read(filter));
  after.Add(is.Read(filter));
  CountOtherThreadsIfKnown(before, after);
  return Compare(before, after);
}

TEST(DiffConditions, ARunThatFailedProvesOnlyItsOwnSideSlower) {
  MadeUpRun slow(TimedLog().Run("a", 1000));
  MadeUpRun quick(TimedLog().Run("a", 100));
  EXPECT_EQ(CompareMadeUp(slow, quick).verdict, DiffVerdict::kFaster);
  EXPECT_THAT(CompareMadeUp(slow, quick).warnings, testing::IsEmpty());

  quick.end = {.exit_status = 1};
  EXPECT_EQ(CompareMadeUp(slow, quick).verdict, DiffVerdict::kInconclusive);
  EXPECT_EQ(CompareMadeUp(quick, slow).verdict, DiffVerdict::kInconclusive);
  EXPECT_THAT(CompareMadeUp(slow, quick).warnings.at(0),
              testing::HasSubstr("after ended with exit status 1"));

  std::swap(quick.end, slow.end);
  EXPECT_EQ(CompareMadeUp(quick, slow).verdict, DiffVerdict::kSlower);
}

TEST(DiffConditions, ServersThatAreAllStoppedAlikeAreCompared) {
  MadeUpRun slow(TimedLog().Run("a", 1000));
  MadeUpRun quick(TimedLog().Run("a", 100));
  slow.end = quick.end = {.exit_status = 130, .signal = 2};
  EXPECT_EQ(CompareMadeUp(slow, quick).verdict, DiffVerdict::kFaster);
  EXPECT_THAT(CompareMadeUp(slow, quick).warnings.at(0), testing::HasSubstr("Every run"));
}

TEST(DiffConditions, ARunThatIsPartlyMissingIsNotFaster) {
  MadeUpRun slow(TimedLog().Run("a", 1000));
  MadeUpRun quick(TimedLog().Run("a", 100));
  quick.end.reset();
  EXPECT_EQ(CompareMadeUp(slow, quick).verdict, DiffVerdict::kInconclusive);
  quick.end = {.write_error = "No space left on device"};
  EXPECT_EQ(CompareMadeUp(slow, quick).verdict, DiffVerdict::kInconclusive);
  quick.end = RunEnd();
  quick.folder().Write("isolate-0x2-7-7-1005-v8.log", std::string(100, '\0'));
  EXPECT_EQ(CompareMadeUp(slow, quick).verdict, DiffVerdict::kInconclusive);
}

TEST(DiffConditions, DifferentVersionsAndFlagsAreNamed) {
  MadeUpRun was(TimedLog().Run("a", 100));
  MadeUpRun is(TimedLog().Run("a", 100));
  is.node_version = "24.2.0";
  is.process.v8_flags = {"--jitless"};
  EXPECT_THAT(CompareMadeUp(was, is).warnings,
              testing::ElementsAre(testing::HasSubstr("Node 24.1.0 before; Node 24.2.0 after"),
                                   testing::HasSubstr("none before; --jitless after")));

  MadeUpRun newer(TimedLog(TimedLog::kNode26).Run("a", 100));
  newer.node_version = "";
  newer.process.v8_flags.reset();
  EXPECT_THAT(CompareMadeUp(is, newer).warnings,
              testing::ElementsAre(testing::HasSubstr("V8 13.6.233.17-node.49 before; V8 14.6")));
}

TEST(DiffConditions, WorkThatMovesToThePoolIsNotGone) {
  MadeUpRun direct(TimedLog().Run("hash", 1000));
  MadeUpRun pooled(TimedLog().Run("hash", 10).Wait(990));
  direct.Reading({.time = 1'000'000, .total = 1'000'000});
  EXPECT_FALSE(CompareMadeUp(direct, pooled).counts_other_threads);

  pooled.Reading({.time = 1'000'000, .total = 3'100'000, .pool = 2'990'000, .sampler = 100'000});
  const Diff diff = CompareMadeUp(direct, pooled);
  EXPECT_EQ(diff.verdict, DiffVerdict::kSlower);
  EXPECT_EQ(diff.after.mean, 3'000'000);
  EXPECT_EQ(diff.rows.at(0).function().name, "(thread pool)");
  EXPECT_EQ(CompareMadeUp(direct, pooled, {.focus = {"hash"}}).verdict, DiffVerdict::kFaster);
}

}  // namespace
}  // namespace tickscope::internal
