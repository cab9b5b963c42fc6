#include "analysis/jit/deopts.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "analysis/jit/ics.h"
#include "support/log_text.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

// `hot` has two ticks and `cold` one. `cold` also has unoptimised code, as `hot` does.
constexpr std::string_view kHotAndCold =
    "code-creation,JS,12,1,0x1000,16,hot /app/a.js:1:1,0x9000,*\n"
    "code-creation,JS,12,1,0x2000,16,cold /app/a.js:10:1,0x9100,*\n"
    "code-creation,JS,9,1,0x3000,16,hot /app/a.js:1:1,0x9000,~\n"
    "code-creation,JS,9,1,0x4000,16,cold /app/a.js:10:1,0x9100,~\n"
    "tick,0x1001,1000,0,0x0,0\ntick,0x1001,2000,0,0x0,0\ntick,0x2001,3000,0,0x0,0\n";

std::string LogWithEvents(std::string_view events) {
  return fmt::format("{}{}{}", kLogHead, kHotAndCold, events);
}

std::string DeoptRecord(int ms, int line, std::string_view reason,
                        std::string_view kind = "deopt-eager") {
  return fmt::format("code-deopt,{},16,{},-1,5,{},</app/a.js:{}:3>,{}\n", ms * 1000,
                     line < 10 ? "0x1000" : "0x2000", kind, line, reason);
}

// "name:line xCOUNT", with "!" for a repeat offender.
std::string DeoptRows(const std::string& log, const Filter& filter = {}) {
  Loaded loaded = LoadText(log);
  const auto sources = std::make_shared<SourceReader>(loaded.profile);
  const View view = BuildView(loaded.profile, filter, Detail::kFunction, loaded.notes, sources);
  std::string rows;
  for (const DeoptSite& site : FindDeopts(view, *sources, SumByFunction(view))) {
    rows += fmt::format("{}:{} x{}{}\n", site.place.function.name, site.place.line,
                        site.occurrences.size(), site.is_repeat_offender() ? "!" : "");
  }
  return rows;
}

MissingDeopts LackOfLog(const std::string& log) {
  Loaded loaded = LoadText(log);
  return WhatDeoptsLack(BuildView(loaded.profile, {}, Detail::kFunction, loaded.notes));
}

std::string IcRows(std::string_view records, const Filter& filter = {}) {
  Loaded loaded = LoadText(LogWithEvents(records));
  const auto sources = std::make_shared<SourceReader>(loaded.profile);
  const View view = BuildView(loaded.profile, filter, Detail::kFunction, loaded.notes, sources);
  std::string rows;
  for (const IcSite& site : FindIcSites(view, *sources)) {
    rows += fmt::format("{}:{} {} x{}", site.place.function.name, site.place.line,
                        NameOf(site.state), site.misses);
    for (std::string_view key : site.keys) rows += fmt::format(" {}", key);
    rows += "\n";
  }
  return rows;
}

TEST(Deopts, OffendersComeFirstThenHotFunctionsThenHarmlessExits) {
  std::string events = DeoptRecord(1, 12, "overflow") + DeoptRecord(2, 2, "not a Smi") +
                       DeoptRecord(3, 11, "wrong map") + DeoptRecord(4, 11, "wrong map");
  for (int ms = 5; ms < 8; ++ms) {
    events += DeoptRecord(ms, 3, "prepare for on stack replacement (OSR)") +
              DeoptRecord(ms, 4, "exit from OSR'd inner loop");
  }
  EXPECT_EQ(DeoptRows(LogWithEvents(events)),
            "cold:11 x2!\nhot:2 x1\ncold:12 x1\nhot:3 x3\nhot:4 x3\n");
}

TEST(Deopts, OnceOnEachThreadOrByOneChangeIsNoRepetition) {
  const std::string once = LogWithEvents(DeoptRecord(1, 2, "wrong map"));
  EXPECT_EQ(DeoptRows(once + once), "hot:2 x2\n");
  const auto change = [](int ms) { return DeoptRecord(ms, 1, "field-const", "dependency-change"); };
  EXPECT_EQ(DeoptRows(LogWithEvents(change(1) + change(1))), "hot:1 x2\n");
  EXPECT_EQ(DeoptRows(LogWithEvents(change(1) + change(9))), "hot:1 x2!\n");
}

TEST(Deopts, ObeyTheSharedFilters) {
  const std::string log = LogWithEvents(DeoptRecord(1, 2, "a") + DeoptRecord(9, 11, "b"));
  EXPECT_EQ(DeoptRows(log, {.range = {5000, 10000}}), "cold:11 x1\n");
  EXPECT_EQ(DeoptRows(log, {.focus = {"cold"}}), "cold:11 x1\n");
  EXPECT_EQ(DeoptRows(log, {.ignore = {"cold"}}), "hot:2 x1\n");
  EXPECT_EQ(DeoptRows(log, {.hide = {"hot"}}), "cold:11 x1\n");
  EXPECT_EQ(DeoptRows(log + LogWithEvents(""), {.threads = {ThreadId{1}}}), "");
  EXPECT_EQ(DeoptRows(log + "tick,0x2001,4000,0,0x0,0,0x1002\n", {.focus = {"hot"}}),
            "hot:2 x1\ncold:11 x1\n");
}

TEST(Deopts, AnInlinedPlaceKeepsItsLineOrMovesToTheCall) {
  const std::string log = LogWithEvents(
      "code-source-info,0x1000,1,0,50,C0O5I0,F0O20,S0x9100\n"
      "code-deopt,5,16,0x1000,0,5,deopt-eager,</app/a.js:11:3> inlined at </app/a.js:2:9>,why\n");
  EXPECT_EQ(DeoptRows(log), "cold:11 x1\n");
  EXPECT_EQ(DeoptRows(log, {.expand_inlined = false}), "hot:2 x1\n");
}

TEST(Deopts, UnknownCodeAndPlacesAreKept) {
  EXPECT_EQ(DeoptRows(LogWithEvents("code-deopt,5,16,0x7000,-1,5,soft,<C:\\\\a.js:7:3>,why\n"
                                    "code-deopt,6,16,0x1000,-1,-1,lazy,<unknown>,why\n")),
            "hot:0 x1\n(unknown):7 x1\n");
}

TEST(Deopts, SayWhatALogLacks) {
  EXPECT_EQ(LackOfLog(LogWithEvents("")), MissingDeopts::kLogDeoptFlag);
  EXPECT_EQ(LackOfLog(LogWithEvents(DeoptRecord(1, 2, "a"))), MissingDeopts::kNothing);
  EXPECT_EQ(LackOfLog("v8-version,7,8,279,23,-node.56,0\n"), MissingDeopts::kNothing);
  EXPECT_EQ(LackOfLog("v8-version,4,5,103,37,0\n"), MissingDeopts::kEngine);
  const std::string old = "v8-version,4,5,103,37,0\ncode-deopt,10,320\ncode-deopt,20,640\n";
  EXPECT_EQ(LackOfLog(old), MissingDeopts::kDetails);
  EXPECT_EQ(DeoptRows(old), "(unknown):0 x2\n");
}

constexpr std::string_view kIcRecords =
    "LoadIC,0x4002,10,11,5,0,1,0x10,x,,\nLoadIC,0x4002,11,11,5,1,P,0x20,x,,\n"
    "LoadIC,0x4002,12,11,5,P,N,0x30,x,,\nLoadIC,0x4004,13,12,5,0,1,0x10,y,,\n"
    "KeyedStoreIC,0x3002,20,2,7,1,P,0x10,a,,\nKeyedStoreIC,0x3002,21,2,7,P,P,0x20,b,,\n";

TEST(Ics, AreRankedByTheirFunctionsTimeAndShowTheirWorstState) {
  EXPECT_EQ(IcRows(kIcRecords), "hot:2 polymorphic x2 a b\ncold:11 megamorphic x2 x\n");
  EXPECT_EQ(IcRows(kIcRecords, {.range = {0, 11}}), "cold:11 polymorphic x1 x\n");
  EXPECT_EQ(IcRows(kIcRecords, {.ignore = {"hot"}}), "cold:11 megamorphic x2 x\n");
}

TEST(Ics, AMissInOptimisedCodeCountsOnlyIfItIsNews) {
  EXPECT_EQ(IcRows("LoadIC,0x4002,12,11,5,P,N,0x30,x,,\nLoadIC,0x1002,13,1,1,N,N,0x40,x,,\n"
                   "LoadIC,0x1004,14,1,1,N,N,0x40,y,,\n"),
            "hot:0 megamorphic x1 y\ncold:11 megamorphic x1 x\n");
}

}  // namespace
}  // namespace tickscope::internal
