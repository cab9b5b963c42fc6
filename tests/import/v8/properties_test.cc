#include <gtest/gtest.h>

#include <random>
#include <set>

#include "analysis/calls/top.h"
#include "import/v8/import.h"
#include "import/v8/rewrite.h"
#include "import/v8/scan/vector_text.h"
#include "present/results/results.h"
#include "support/log_text.h"
#include "support/random_log.h"
#include "support/report_text.h"
#include "view/build_view.h"
#include "view/sum.h"

namespace tickscope::internal {
namespace {

constexpr uint32_t kLogSeeds = 30;

std::string Rewritten(const std::string& log, const RewriteOptions& options) {
  Notes notes;
  StringSink out;
  RewriteLog([&] { return std::make_unique<Input>("test.log", log); }, options, notes, out);
  return out.text();
}

// The rows of `top --json`.
std::string TopRowsOf(const Profile& profile, const Filter& filter = {}) {
  Notes notes;
  const View view = BuildView(profile, filter, Detail::kTier, notes);
  StringSink out;
  const TopTable top = BuildTop(view, Grouping::kTier, TopOrder::kSelf);
  WriteResult({.is_json = true}, out, [&](ResultWriter& to) { WriteTop(view, top, to); });
  return out.text().substr(out.text().find("\"rows\""));
}

TEST(ImportProperties, CachedImportAgreesWithANaiveOne) {
  for (uint32_t seed = 0; seed < kLogSeeds; ++seed) {
    for (RandomLogEra era : {RandomLogEra::k2010, RandomLogEra::kCurrent}) {
      const RandomLog log = MakeRandomLog(seed, era);
      const Loaded loaded = LoadText(log.text);
      ASSERT_EQ(SampleLines(loaded.profile), log.sample_lines) << "seed " << seed;
      ASSERT_EQ(loaded.NoteKinds(), "") << "seed " << seed;
    }
  }
}

TEST(ImportProperties, ChunkSizeAndThreadCountChangeNoByte) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    const std::string log =
        MakeRandomLog(seed, RandomLogEra::kCurrent).text + "not a record\ntick,0x1,9";
    const Loaded whole = LoadText(log);
    for (ScanOptions scan : {ScanOptions{1, 1}, {1, 61 + seed}, {2, 300}, {5, 1024}}) {
      const Loaded cut = LoadText(log, {.scan = scan});
      ASSERT_EQ(ReportText(cut.profile), ReportText(whole.profile)) << "seed " << seed;
      ASSERT_EQ(TopRowsOf(cut.profile), TopRowsOf(whole.profile)) << "seed " << seed;
      ASSERT_EQ(Describe(cut.notes.all().at(0)), Describe(whole.notes.all().at(0)));
    }
  }
}

// Logs with other code at the same addresses follow one another, and the threads that scan run
// ahead of the replay, across overwritten code and into the next log.
TEST(ParallelImport, TicksResolvedEarlyGetTheCodeOfTheirOwnTime) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    const std::vector logs = {MakeRandomLog(seed, RandomLogEra::kCurrent),
                              MakeRandomLog(seed + 50, RandomLogEra::kCurrent)};
    const std::string text = logs[0].text + logs[1].text + logs[0].text;
    for (const ScanOptions scan : {ScanOptions{1, 4000}, {2, 700}, {6, 2000}}) {
      Input input("joined.log", text);
      Notes notes;
      std::vector<std::string> samples;
      ImportV8Log(input, {.scan = scan}, notes,
                  [&](const Profile& part) { samples.push_back(SampleLines(part)); });
      ASSERT_EQ(samples,
                std::vector({logs[0].sample_lines, logs[1].sample_lines, logs[0].sample_lines}))
          << "seed " << seed;
    }
  }
}

TEST(ImportProperties, PassingOverAScriptsTextChangesNoByte) {
  const std::string log = LogOfStacks("main;parse\nmain\n");
  const std::string start = log + "script-source,7,/app/a.js," + std::string(5000, 'x');
  // The script's line is whole, is cut short, and is continued by another log.
  for (const std::string& end : {"\ntick,damaged\n" + log, std::string(), log}) {
    const std::string text = start + end;
    const Loaded whole = LoadText(text);
    for (const size_t chunk_bytes : {1, 97, 1024}) {
      const Loaded cut = LoadText(text, {.scan = {1, chunk_bytes}, .keep_source = false});
      EXPECT_EQ(ReportText(cut.profile), ReportText(whole.profile));
      ASSERT_EQ(cut.NoteKinds(), whole.NoteKinds());
      EXPECT_EQ(Describe(cut.notes.all().at(0)), Describe(whole.notes.all().at(0)));
    }
  }
}

TEST(ImportProperties, SelfTicksSumToTheTotalInEveryGrouping) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    Loaded loaded = LoadText(MakeRandomLog(seed, RandomLogEra::kCurrent).text);
    const View view = BuildView(loaded.profile, {.hide = {"f1"}}, Detail::kTier, loaded.notes);
    ASSERT_EQ(view.total.ticks, loaded.profile.threads[ThreadId{0}].samples.size());
    for (size_t grouping = 0; grouping < kGroupingNames.size(); ++grouping) {
      Weight sum;
      for (const auto& [what, totals] :
           BuildTop(view, static_cast<Grouping>(grouping), TopOrder::kSelf).rows) {
        sum += totals.self;
        ASSERT_TRUE(totals.self <= totals.own && totals.own <= totals.total &&
                    totals.total <= view.total);
      }
      ASSERT_TRUE(sum == view.total) << "seed " << seed << ", by " << kGroupingNames[grouping];
    }
  }
}

TEST(ImportProperties, AGroupsTotalIsTheSamplesThatHaveItAnywhere) {
  constexpr uint32_t kGroups = 7;
  for (uint32_t seed = 0; seed < 10; ++seed) {
    Loaded loaded = LoadText(MakeRandomLog(seed, RandomLogEra::kCurrent).text);
    const View view = BuildView(loaded.profile, {}, Detail::kFunction, loaded.notes);
    Key key = KeyOf(view, kGroups, [](const Location& at) { return Index(at.function) % kGroups; });
    key.running_group = [](const ViewSample& sample) {
      return static_cast<uint32_t>(sample.time() % kGroups);
    };
    std::vector<Weight> expected(kGroups);
    for (const ViewSample& sample : view.samples) {
      std::set<uint32_t> groups = {key.running_group(sample)};
      for (const LocationId location : view.paths.Labels(sample.path))
        groups.insert(key.groups[location]);
      for (const uint32_t group : groups) expected[group] += sample.weight();
    }
    const std::vector<Totals> totals = Sum(view, key);
    for (uint32_t group = 0; group < kGroups; ++group)
      ASSERT_TRUE(totals[group].total == expected[group]) << "seed " << seed << ", group " << group;
  }
}

TEST(RewriteProperties, CompressThenExpandChangesNothing) {
  for (uint32_t seed = 0; seed < kLogSeeds; ++seed) {
    const RandomLog log = MakeRandomLog(seed, RandomLogEra::k2010);
    const std::string compressed = Rewritten(log.text, {.compress = true});
    ASSERT_LT(compressed.size(), log.text.size() / 2);
    ASSERT_EQ(Rewritten(compressed, {}), log.text) << "seed " << seed;
    ASSERT_EQ(SampleLines(LoadText(compressed, {.scan = {2, 7 + seed}}).profile), log.sample_lines);
  }
}

TEST(RewriteProperties, ARangeOfALogReadsAsThatRangeOfTheWhole) {
  for (uint32_t seed = 0; seed < kLogSeeds; ++seed) {
    const std::string log = MakeRandomLog(seed, RandomLogEra::kCurrent).text;
    const TimeRange range{seed * 6000, seed * 6000 + 50'000};
    const std::string part = Rewritten(log, {.range = range});
    ASSERT_LT(part.size(), log.size() / 2);
    const Loaded loaded = LoadText(part);
    ASSERT_EQ(TopRowsOf(loaded.profile), TopRowsOf(LoadText(log).profile, {.range = range}))
        << "seed " << seed;
    ASSERT_EQ(loaded.NoteKinds(), "") << "seed " << seed;
  }
}

TEST(VectorText, EveryVersionAgreesWithThePortableOne) {
  std::mt19937 random(1);
  const TextLoops& portable = SupportedTextLoops().back();
#if defined(__x86_64__) || defined(__aarch64__)
  ASSERT_GE(SupportedTextLoops().size(), 2U);
#endif
  int decoded = 0;
  for (int round = 0; round < 6000; ++round) {
    std::string text;
    for (uint32_t count = random() % 24; count > 0; --count)
      text += fmt::format(",0x{:x}", (uint64_t{random()} << 32 | random()) >> (3 + random() % 61));
    const std::string other = text;
    const char stray = round % 4 == 0 ? ",/:`g0xF"[random() % 8] : static_cast<char>(random());
    if (!text.empty() && round % 2 == 0) text[random() % text.size()] = stray;
    if (round % 500 == 1) text.assign(text.size(), ',');
    const size_t size = text.size();
    text.append(kTextPadding, round % 3 == 0 ? ',' : 'f');
    const auto run = [&](const TextLoops& loops) {
      std::vector<uint64_t> values(RoomForAddresses(size));
      std::vector<uint32_t> offsets(RoomForAddresses(size));
      const auto count = loops.decode_addresses({text.data(), size}, values.data(), offsets.data());
      values.resize(count.value_or(0));
      offsets.resize(count.value_or(0));
      return std::tuple(count, values, offsets,
                        loops.common_suffix(text.data() + size, other.data() + size, size));
    };
    decoded += std::get<0>(run(portable)) ? 1 : 0;
    for (const TextLoops& loops : SupportedTextLoops())
      ASSERT_EQ(run(loops), run(portable)) << loops.name << text;
  }
  EXPECT_GT(decoded, 2000);
}

TEST(Rewrite, JoinedLogsWithoutVersionsKeepTheirOwnIntervals) {
  const auto log_every = [](int interval) {
    std::string log = "profiler,\"begin\",1\ncode-creation,Stub,2,0x1000,64,\"stub\"\n";
    for (int tick = 1; tick <= 5; ++tick)
      log += fmt::format("tick,0x1001,{},0,0x0,0\n", tick * interval);
    return log + "profiler,\"end\"\n";
  };
  const Loaded part = LoadText(Rewritten(log_every(1000) + log_every(250), {.range = {900, 1100}}));
  ASSERT_EQ(part.profile.threads.size(), 2U);
  EXPECT_EQ(part.profile.threads[ThreadId{0}].interval, 1000);
  EXPECT_EQ(part.profile.threads[ThreadId{1}].interval, 250);
}

TEST(Rewrite, JoinedLogsWithoutVersionsKeepTheirOwnScriptsDespiteAStrayEnd) {
  const auto log_of = [](int id) {
    return fmt::format(
        "profiler,begin,1000\nscript-source,{0},/{0}.js,text{0}\nscript-source,9,/9.js,unused\n"
        "code-creation,JS,10,5,0x1000,64,f /{0}.js:1:1,0x9000,~\n"
        "tick,0x1001,1000,0,0x0,0\nprofiler,end\n",
        id);
  };
  for (const char* stray : {"", "profiler,end\n"}) {
    const std::string part =
        Rewritten(log_of(1) + stray + log_of(2) + log_of(3), {.range = {900, 1100}});
    for (const char* text : {"text1", "text2", "text3"})
      EXPECT_NE(part.find(text), std::string::npos) << part;
    EXPECT_EQ(part.find("unused"), std::string::npos) << part;
  }
  EXPECT_EQ(SampleLines(LoadText("profiler,end\n" + log_of(1)).profile), "f\n");
}

TEST(Rewrite, KeepsTheRecordsThatOnlyV8sToolsRead) {
  const std::string head = "v8-platform,linux,linux\nshared-library-end\n";
  const std::string log = head + LogOfStacks("main\n");
  EXPECT_TRUE(Rewritten(log, {.range = {0, 5000}, .keep_source = false}).starts_with(head));
}

TEST(Rewrite, NoSourceDropsEveryCopyOfTheProgramText) {
  const std::string log = LogOfStacks("main") +
                          "script-source,7,/app/a.js,const secret = 1\n"
                          "script-details,7,/app/a.js,0,0,data:application/json;secret\n"
                          "code-disassemble,0x1000,INTERPRETED_FUNCTION,LdaConstant secret\n"
                          "map-details,5,0x99,secret\n";
  const std::string safe = Rewritten(log, {.keep_source = false});
  EXPECT_EQ(safe.find("secret"), std::string::npos) << safe;
  EXPECT_EQ(SampleLines(LoadText(safe).profile), "main\n");
  EXPECT_EQ(Rewritten(log, {}), log);
}

}  // namespace

}  // namespace tickscope::internal
