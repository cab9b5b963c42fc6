#include "analysis/diff/diff.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "analysis/diff/run_set.h"
#include "base/text/strings.h"
#include "model/build/profile_builder.h"
#include "present/results/diff_output.h"
#include "present/results/results.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

using ::testing::HasSubstr;

// "main;parse;Builtin" and its ticks. Names that start with a capital are not JavaScript.
struct StackTicks {
  std::string_view stack;
  double ticks;
  VmState state = VmState::kJs;
};

void AddRunTo(RunSet& runs, const std::vector<StackTicks>& stacks, Micros interval = 1000,
              std::string_view file = "/app/a.js", Tier tier = Tier::kInterpreted) {
  ProfileBuilder builder;
  Thread thread{.interval = interval};
  for (const StackTicks& entry : stacks) {
    StackId stack = StackTree::kRoot;
    for (std::string_view name : Split(entry.stack, ';')) {
      const FunctionId function = name[0] < 'a'
                                      ? builder.InternFunction(FunctionKind::kBuiltin, name)
                                      : builder.InternFunction(FunctionKind::kJs, name, file, 3);
      const FrameId frame =
          builder.InternFrame({builder.profile().code.Add({.function = function, .tier = tier})});
      stack = builder.profile().stacks.Intern(stack, frame);
    }
    const auto ticks = static_cast<uint32_t>(std::lround(entry.ticks));
    thread.samples.push_back(
        {.amount = ticks * interval, .stack = stack, .ticks = ticks, .state = entry.state});
  }
  builder.profile().threads.Add(std::move(thread));
  const Profile profile = std::move(builder).Finish();
  Notes notes;
  runs.Add(BuildView(profile, {}, Detail::kFunction, notes));
}

Diff CompareOnce(const std::vector<StackTicks>& was, const std::vector<StackTicks>& is) {
  RunSet before;
  RunSet after;
  AddRunTo(before, was);
  AddRunTo(after, is);
  return Compare(before, after);
}

std::string DiffText(const Diff& diff) {
  StringSink out;
  WriteResult({.limit = 0}, out, [&](ResultWriter& to) { WriteDiff(diff, to); });
  return out.text();
}

TEST(Diff, AHalvedRunTimeIsFasterThoughAShareGrew) {
  const Diff diff = CompareOnce({{"main;parse;Scan", 700}, {"main;render", 300}},
                                {{"main;parse;Scan", 190}, {"main;render", 310}});
  EXPECT_EQ(DiffText(diff),
            "Faster: 1.00 s -> 500 ms of busy time (-50%)\n\n"
            "1 run before, 1 run after.\n"
            "One run proves little: a spread of at least 10% is assumed, and a shared machine's "
            "can be 30%.\n"
            "Record five runs a side for a confidence interval.\n"
            "The smallest change that these runs could have shown is +44% or -31%.\n\n"
            "own time            before   after  function\n"
            " -510 ms   -73%     700 ms  190 ms  parse     /app/a.js:3\n"
            "  +10 ms  +3.3%  ~  300 ms  310 ms  render    /app/a.js:3\n\n"
            "~ could be noise.\n");
}

TEST(Diff, OneRunASideCannotShowASmallChange) {
  EXPECT_EQ(CompareOnce({{"f", 1000}}, {{"f", 1010}}).verdict, DiffVerdict::kInconclusive);
  EXPECT_EQ(CompareOnce({{"f", 1000}}, {{"f", 1200}}).verdict, DiffVerdict::kInconclusive);
  EXPECT_EQ(CompareOnce({{"f", 3}}, {{"f", 1}}).verdict, DiffVerdict::kInconclusive);
}

TEST(Diff, IntervalsTiersAndCheckoutsChangeNothing) {
  RunSet before;
  RunSet after;
  AddRunTo(before, {{"main;f", 100}}, 1000, "/ci/1/src/a.js");
  AddRunTo(before, {{"main;f", 50}}, 2000, "/ci/2/src/a.js");
  AddRunTo(after, {{"main;f", 400}}, 250, "/ci/3/src/a.js", Tier::kOptimized);
  const Diff diff = Compare(before, after);
  EXPECT_EQ(diff.verdict, DiffVerdict::kUnchanged);
  ASSERT_EQ(diff.rows.size(), 2);
  EXPECT_EQ(diff.rows[0].before, 100'000);
  EXPECT_EQ(diff.rows[0].function().file, "/ci/3/src/a.js");
}

TEST(Diff, TimeOutsideJavaScriptHasRowsOfItsOwn) {
  const Diff diff = CompareOnce(
      {{"f", 100}},
      {{"f", 100}, {"Mark", 300, VmState::kGc}, {"Boot", 50}, {"Wait", 900, VmState::kIdle}});
  EXPECT_EQ(diff.after.mean, 450'000);
  EXPECT_EQ(diff.rows[0].function().name, "(outside JavaScript: GC)");
  EXPECT_EQ(diff.rows[1].function().name, "(outside JavaScript)");
}

TEST(Diff, TheCauseComesBeforeALargerChangeTheOtherWay) {
  const Diff diff = CompareOnce({{"old", 500}}, {{"a", 450}, {"b", 400}, {"c", 350}});
  EXPECT_EQ(diff.rows[0].function().name, "a");
  EXPECT_EQ(diff.rows[1].function().name, "old");
}

TEST(Diff, AnEmptySideProvesNothing) {
  const Diff diff = CompareOnce({{"f", 1000}}, {});
  EXPECT_EQ(diff.verdict, DiffVerdict::kInconclusive);
  EXPECT_THAT(DiffText(diff), HasSubstr("no busy time"));
}

TEST(Diff, TheTreeHoldsTotalsOfBothSides) {
  const Diff diff = CompareOnce({{"main;Map;f", 30}, {"main", 5}}, {{"main;f", 10}, {"g", 7}});
  std::string lines;
  for (const DiffNode& node : std::span(diff.tree).subspan(1)) {
    lines += fmt::format("{}<{} {} {}\n", diff.rows[node.row].function().name, node.parent,
                         node.before / 1000, node.after / 1000);
  }
  EXPECT_EQ(lines, "main<0 35 10\nf<1 30 10\ng<0 0 7\n");
  EXPECT_EQ(diff.tree[0].after, 17'000);
}

struct TrialRates {
  double false_or_found = 0;  // Any verdict of faster or slower.
  double found_with_cause = 0;
};

// Runs of 1,000 ticks in four functions. `noise` scales each run, ticks fall on functions by
// chance, and after the change `parse` alone adds `slowdown` of the whole.
TrialRates RunTrials(int runs, double noise, double slowdown) {
  constexpr int kTrials = 400;
  std::mt19937 random(7);    // NOLINT(cert-msc51-cpp)
  const auto normal = [&] {  // Unlike std::normal_distribution, the same in every library.
    const double radius = std::sqrt(-2 * std::log((random() + 1.0) / 4294967296.0));
    return radius * std::cos(2 * std::numbers::pi * random() / 4294967296.0);
  };
  const auto record = [&](double added) {
    RunSet set;
    for (int run = 0; run < runs; ++run) {
      std::vector<StackTicks> stacks = {
          {"main;render", 450}, {"main;query", 300}, {"main;parse", 150 + added}, {"main", 100}};
      double drawn = 0;
      for (StackTicks& s : stacks) drawn += s.ticks += normal() * std::sqrt(s.ticks);
      const double length = (1000 + added) * std::exp(noise * normal());
      for (StackTicks& s : stacks) s.ticks *= length / drawn;
      AddRunTo(set, stacks);
    }
    return set;
  };
  TrialRates rates;
  for (int trial = 0; trial < kTrials; ++trial) {
    const RunSet before = record(0);
    const Diff diff = Compare(before, record(1000 * slowdown));
    const bool slower = diff.verdict == DiffVerdict::kSlower;
    if (slower || diff.verdict == DiffVerdict::kFaster) rates.false_or_found += 1.0 / kTrials;
    if (slower && diff.rows[0].function().name == "parse") rates.found_with_cause += 1.0 / kTrials;
  }
  ::testing::Test::RecordProperty(
      fmt::format("slowdown_{}", slowdown),
      fmt::format("{:.3f}", slowdown == 0 ? rates.false_or_found : rates.found_with_cause));
  return rates;
}

TEST(Diff, FiveRunsWithFivePercentNoise) {
  EXPECT_LE(RunTrials(5, 0.05, 0).false_or_found, 0.05);
  EXPECT_GE(RunTrials(5, 0.05, 0.2).found_with_cause, 0.90);
}

TEST(Diff, SixRunsOnASharedMachine) {
  EXPECT_LE(RunTrials(6, 0.30, 0).false_or_found, 0.05);
  EXPECT_GE(RunTrials(6, 0.30, 2).found_with_cause, 0.90);
}

}  // namespace
}  // namespace tickscope::internal
