#include <gmock/gmock.h>

#include "support/log_text.h"
#include "support/report_text.h"
#include "v8_report/labels.h"
#include "v8_report/reports.h"

namespace tickscope::internal {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string ReportOfLog(const std::string& log, const ReportOptions& options = {}) {
  return ReportText(LoadText(log).profile, options);
}

TEST(Report, TiesRoundUpAsInJavaScript) {
  std::string stacks = "rare";
  for (int count = 0; count < 15; ++count) stacks += "\ncommon";
  EXPECT_THAT(ReportOfLog(LogOfStacks(stacks)),
              HasSubstr("      1    6.3%    6.3%  JS: ~rare /app/a.js:1:1\n"));
}

TEST(Report, OrdersByUtf16Units) {
  EXPECT_TRUE(Utf16Less("🔥", "\uff21"));
  EXPECT_TRUE(Utf16Less("a", "ab"));
  EXPECT_FALSE(Utf16Less("b", "ab"));
}

TEST(Report, NumbersEqualNamesInOrderOfFirstLookup) {
  const std::string report = ReportOfLog(std::string(kLogHead) +
                                         "code-creation,RegExp,3,1,0x1000,64,a+\ncode-creation,"
                                         "RegExp,3,1,0x2000,64,a+\ntick,0x1008,1,0,0x2008,0\n");
  EXPECT_THAT(report, HasSubstr("100.0%  RegExp: a+ {1}\n"));
}

TEST(Report, HidesInlineCachesButNotWhatOnlyMentionsOne) {
  const std::string log = LogOfStacks("f;LoadIC_Megamorphic\nmyLoadIC") +
                          "code-creation,Stub,2,1,0x8000,64,myLoadIC\ntick,0x8008,9000,0,0x0,0\n";
  const std::string report = ReportOfLog(log, {.separate_ic = false});
  EXPECT_THAT(report, Not(HasSubstr("Megamorphic")));
  EXPECT_THAT(report, HasSubstr("33.3%  JS: ~f "));
  EXPECT_THAT(report, HasSubstr("33.3%  JS: ~myLoadIC"));
  EXPECT_THAT(report, HasSubstr("33.3%  Stub: myLoadIC"));
}

TEST(Report, LibraryPagesMaskNoCode) {
  const std::string report = ReportOfLog(
      std::string(kLogHead) +
      "shared-library,/x/"
      "lib,0x7f0000000000,0x7f0000002000,0\ncode-creation,Builtin,2,1,0x7f0000001000,64,Inside\n"
      "code-creation,Builtin,2,1,0x7f0000002000,64,After\ncode-creation,Builtin,2,1,0x3f0000001000,"
      "64,FarAway\n"
      "tick,0x7f0000001000,1,0,0x0,0\ntick,0x7f0000002000,2,0,0x0,0\ntick,0x3f0000001000,3,0,0x0,"
      "0\n");
  EXPECT_THAT(report, HasSubstr("      3  100.0%  100.0%  JavaScript\n"));
}

TEST(Report, NewerMarkersPrintPlainly) {
  EXPECT_THAT(
      ReportOfLog(std::string(kLogHead) +
                  "code-creation,JS,12,1,0x1000,64, a.js:1:1,0x9000,o*'\ntick,0x1000,1,0,0x0,0\n"),
      HasSubstr("JS: *<anonymous> a.js:1:1\n"));
}

TEST(Report, TimedRangesFollowClockReadsOrElseKeepEverything) {
  const std::string tick = "tick,0x1,1,0,0x0,0\n";
  const std::string read = "current-time,1\n";
  const std::string log =
      std::string(kLogHead) + tick + read + tick + read + tick + read + tick + read + tick;
  EXPECT_THAT(ReportOfLog(log, {.timed_range = true}), HasSubstr("(3 ticks"));
  EXPECT_THAT(ReportOfLog(log, {.pairwise_timed_range = true}), HasSubstr("(2 ticks"));
  EXPECT_THAT(ReportOfLog(std::string(kLogHead) + tick, {.timed_range = true}),
              HasSubstr("(1 ticks"));
  EXPECT_THAT(ReportOfLog(log + "active-runtime-timer,X\n" + tick, {.runtime_timer = "X"}),
              HasSubstr("(6 ticks, 1 unaccounted, 5 excluded)"));
}

TEST(Report, NamesAreNeverControlSequences) {
  EXPECT_THAT(ReportOfLog(LogOfStacks("x\x1b[2J")),
              testing::AllOf(HasSubstr("x\\x1b[2J"), Not(HasSubstr("\x1b"))));
}

TEST(ClassicReport, ShowsRegionsAndChargesInlineCachesToTheirCaller) {
  Loaded loaded = LoadText(
      "begin-code-region,1,b0,0,\"outer\"\nbegin-code-region,2,b0,8,\"inner\"\nend-code-region,2,"
      "b0,10\n"
      "end-code-region,1,b0,20\ncode-allocate,0x1000,b0\ncode-creation,LazyCompile,0x1000,64,\"f "
      "a.js:1\"\n"
      "code-creation,StoreIC,0x2000,64,\"x\"\ntick,0x1010,0xff,0\ntick,0x1010,0xff,0\ntick,0x1020,"
      "0xff,0\n"
      "tick,0x2000,0xff,0,0x1030\ntick,0x2000,0xff,0\n");
  const ReportOptions options{.separate_ic = false};
  StringSink out;
  WriteClassicReport(loaded.profile, SelectReportTicks(loaded.profile, options, loaded.notes),
                     options, out);
  EXPECT_THAT(out.text(), HasSubstr("(5 ticks, 1 unaccounted"));
  EXPECT_THAT(out.text(),
              testing::ContainsRegex("4   80.0%   80.0%  LazyCompile: f a.js:1\n +flat   cum\n "
                                     "+50.0%  50.0% inner\n +flat   cum\n +25.0%  75.0% outer\n"));
}

}  // namespace

}  // namespace tickscope::internal
