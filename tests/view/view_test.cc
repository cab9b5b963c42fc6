#include <fmt/core.h>
#include <gtest/gtest.h>

#include "analysis/calls/call_tree.h"
#include "analysis/calls/top.h"
#include "base/error.h"
#include "present/words/names.h"
#include "support/log_text.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

// "name self/own/total" in ticks, hottest first.
std::string TopOfStacks(std::string_view stacks, Grouping grouping = Grouping::kFunction,
                        const Filter& filter = {}) {
  Loaded loaded = LoadText(LogOfStacks(stacks));
  const View view = BuildView(loaded.profile, filter, Detail::kFunction, loaded.notes);
  std::string text;
  for (const auto& [what, totals] : BuildTop(view, grouping, TopOrder::kSelf).rows) {
    text += fmt::format("{} {}/{}/{}\n", what.name, totals.self.ticks, totals.own.ticks,
                        totals.total.ticks);
  }
  return text;
}

std::string DescribeCallNodes(const View& view, const CallTree& tree, CallNodeId parent) {
  std::string text;
  for (CallNodeId id : tree[parent].children) {
    text +=
        fmt::format("{}{} {}/{}", text.empty() ? "" : ", ", view.functions[tree[id].function].name,
                    tree[id].self.ticks, tree[id].total.ticks);
    if (!tree[id].children.empty()) text += " (" + DescribeCallNodes(view, tree, id) + ")";
  }
  return text;
}

std::string TreeOfStacks(CallTreeOptions options, std::string_view root = {}) {
  Loaded loaded = LoadText(LogOfStacks("a;b\na;b;b;c\na;b;b;c\na;c\nd;b;c"));
  const View view = BuildView(loaded.profile, {}, Detail::kFunction, loaded.notes);
  if (!root.empty())
    options.is_root = [&](const SourceFunction& function) { return AnswersTo(function, root); };
  return DescribeCallNodes(view, BuildCallTree(view, options), kCallTreeTop);
}

TEST(Top, RecursionCountsOnceAndBuiltinsBelongToTheirCaller) {
  EXPECT_EQ(TopOfStacks("main;f;f;f\nmain;f;Sort\nmain;f;Sort\nmain;f;Sort;compare"),
            "Sort 2/2/3\nf 1/3/4\ncompare 1/1/1\nmain 0/0/4\n");
}

TEST(Top, GcWithCallersOfItsOwnBorrowsNone) {
  EXPECT_EQ(TopOfStacks("f\nPush;Collect @1"), "Collect 1/1/1\nf 1/1/1\nPush 0/0/1\n");
}

TEST(Top, StacklessGcIsChargedToWhatRanBeforeIt) {
  constexpr std::string_view kStacks = "main;f;Allocate\nSweep @1\nSweep @1\nWait @8\nSweep @1";
  EXPECT_EQ(TopOfStacks(kStacks), "Sweep 3/3/3\nAllocate 1/1/1\nWait 1/1/1\nf 0/3/3\nmain 0/0/3\n");
  EXPECT_EQ(TopOfStacks(kStacks, Grouping::kFunction, {.infer_gc_callers = false}),
            "Sweep 3/3/3\nAllocate 1/1/1\nWait 1/1/1\nf 0/1/1\nmain 0/0/1\n");
}

TEST(Top, CategoriesFollowTheVmStateAndKeepIdleApart) {
  EXPECT_EQ(TopOfStacks("f\nf\nf\nf;Sweep @1\nf;Sweep @1\nWait @8", Grouping::kCategory),
            "app 3/5/5\ngc 2/2/2\nidle 1/1/1\n");
}

TEST(CallTree, EveryShape) {
  EXPECT_EQ(TreeOfStacks({}), "a 0/4 (b 1/3 (b 0/2 (c 2/2)), c 1/1), d 0/1 (b 0/1 (c 1/1))");
  EXPECT_EQ(TreeOfStacks({.min_share = 0.3, .max_depth = 2}), "a 0/4 (b 1/3)");
  EXPECT_EQ(TreeOfStacks({.bottom_up = true, .max_depth = 2}),
            "c 4/4 (b 3/3, a 1/1), b 1/1 (a 1/1)");
  EXPECT_EQ(TreeOfStacks({.flat = true}), "a 0/4, b 1/4, c 4/4, d 0/1");
  EXPECT_EQ(TreeOfStacks({}, "b"), "b 1/4 (b 0/2 (c 2/2), c 1/1)");
  EXPECT_EQ(TreeOfStacks({.flat = true}, "a.js:2"), "b 1/4 (c 3/3, b 0/2)");
  EXPECT_EQ(TreeOfStacks({.bottom_up = true}, "b"), "b 1/4 (a 1/3, d 0/1)");
  EXPECT_EQ(TreeOfStacks({.bottom_up = true, .flat = true}, "c"), "c 4/4 (a 3/3, b 3/3, d 1/1)");
}

TEST(Filters, SelectSamplesAndFrames) {
  const Profile profile = LoadText(LogOfStacks("a;b\na;c @4\nd;b\nb")).profile;
  EXPECT_EQ(SampleLines(profile, {.range = {2000, 3000}}), "a;c\nd;b\n");
  EXPECT_EQ(SampleLines(profile, {.states = 1U << static_cast<int>(VmState::kCompiler)}), "a;c\n");
  EXPECT_EQ(SampleLines(profile, {.focus = {"^b$"}, .ignore = {"^d$"}}), "a;b\nb\n");
  EXPECT_EQ(SampleLines(profile, {.hide = {"^b$"}}), "a\na;c\nd\n(hidden)\n");
  EXPECT_EQ(SampleLines(profile, {.ignore = {"app/a\\.js"}}), "");
  EXPECT_THROW(SampleLines(profile, {.threads = {ThreadId{1}}}), Error);
  EXPECT_THROW(SampleLines(profile, {.focus = {"("}}), UsageError);
}

TEST(Filters, ACallbackIsTheCallerOfWhatRunsInIt) {
  const std::string log =
      LogOfStacks("f\nCallback\nHelper") + "tick,0x3008,9000,1,0x2000,6,0x1008\n";
  EXPECT_EQ(SampleLines(LoadText(log).profile, {.range = {9000, 9000}}), "f;Callback;Helper\n");
}

TEST(Names, SignaturesShrinkToTheirQualifiedName) {
  EXPECT_EQ(
      ShortSignature(
          "v8::internal::JsonParser<unsigned char>::ParseJson(v8::internal::Handle<v8::Object>)"),
      "JsonParser::ParseJson");
  EXPECT_EQ(
      ShortSignature(
          "unsigned int node::(anonymous namespace)::Read<int>(char const*) const [clone .cold]"),
      "node::Read");
  EXPECT_EQ(ShortSignature("bool std::operator< <int>(int, int)"), "std::operator<");
  EXPECT_EQ(ShortSignature("operator new(unsigned long)"), "operator new");
  EXPECT_EQ(ShortSignature("memcpy"), "memcpy");
}

}  // namespace

}  // namespace tickscope::internal
