#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>

#include "analysis/calls/top.h"
#include "export/exporters.h"
#include "model/build/thread_builder.h"
#include "support/log_text.h"
#include "view/build_view.h"

namespace tickscope::internal {
namespace {

using Exporter = void (*)(const View&, Sink&, Notes&);

std::string Exported(const Profile& profile, Exporter write, const Filter& filter = {}) {
  Notes notes;
  StringSink out;
  write(BuildView(profile, filter, Detail::kLine, notes), out, notes);
  return out.text();
}

std::map<std::string, std::string> TotalsOfFunctions(const Profile& profile, bool with_time,
                                                     const Filter& filter = {}) {
  Notes notes;
  const View view = BuildView(profile, filter, Detail::kFunction, notes);
  std::map<std::string, std::string> totals = {{"ticks", std::to_string(view.total.ticks)}};
  const TopTable top = BuildTop(view, Grouping::kFunction, TopOrder::kSelf);
  for (const auto& [what, sums] : top.rows) {
    totals[fmt::format("{}|{}|{}|{}|{}", what.name, what.file, what.line, what.column,
                       NameOf(what.kind))] =
        fmt::format("{} {} {} {}", sums.self.ticks, sums.own.ticks, sums.total.ticks,
                    with_time ? sums.total.amount : 0);
  }
  return totals;
}

// Odd names, equal names, every kind and state, bare GC samples, silences and several threads.
Profile AwkwardProfile(uint32_t seed) {
  static constexpr std::array kNames = {"f",          "(anonymous)", "a;b",
                                        "two\nlines", "ends 12",     "42",
                                        " padded ",   "%3B",         "(idle)",
                                        "(root)",     "# not",       "{\"a\"",
                                        "f (a.js:1)", "f [native]",  "A::b",
                                        "x_[k]",      "tick,1",      "é\u2028\x1b",
                                        "a,",         "RegExp: a",   "(garbage collector)"};
  static constexpr std::array kFiles = {"", "a.js", "b;(x) (y).js", "c:5"};
  std::mt19937 random(seed);
  const auto below = [&](size_t count) { return static_cast<uint32_t>(random() % count); };
  ProfileBuilder builder;
  std::vector<FrameId> frames;
  for (uint32_t left = 1 + below(20); left > 0; --left) {
    const auto kind = static_cast<FunctionKind>(below(2) == 0 ? 0 : below(7));
    const uint32_t line = below(3);
    const char* name = kNames[below(kNames.size())];
    const char* file = kFiles[below(kFiles.size())];
    const CodeId code = builder.InternCode(kind, name, file, line, line * below(2));
    frames.push_back(
        builder.InternFrame({.code = code, .is_inlined = below(4) == 0, .line = below(3)}));
  }
  for (uint32_t threads = 1 + below(3); threads > 0; --threads) {
    ThreadBuilder thread(builder, "");
    thread.thread().has_times = true;
    Micros time = 0;
    thread.SeeTime(time);
    for (uint32_t left = 1 + below(40); left > 0; --left) {
      time += below(8) == 0 ? 9000 + below(3000) : 500 + below(1000);
      Sample sample{.time = time, .state = static_cast<VmState>(below(2) == 0 ? 1 : below(10))};
      for (uint32_t depth = 1 + below(2) * below(5); depth > 0; --depth)
        sample.stack = builder.profile().stacks.Intern(sample.stack, frames[below(frames.size())]);
      thread.AddTick(sample);
    }
    std::move(thread).Finish({.known_interval = 1000});
  }
  return std::move(builder).Finish();
}

TEST(RoundTrip, KeepsTheTicksAndEveryFunctionsTotals) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const Profile profile = AwkwardProfile(seed);
    const Filter filter{.infer_gc_callers = seed % 4 != 0};
    for (Exporter write : {ExportFolded, ExportPprof, ExportCpuprofile}) {
      const std::string text = Exported(profile, write, filter);
      const bool with_time = write != ExportFolded;
      ASSERT_EQ(TotalsOfFunctions(LoadText(text, {.strict = true}).profile, with_time),
                TotalsOfFunctions(profile, with_time, filter))
          << "seed " << seed << "\n"
          << text;
    }
  }
}

TEST(RoundTrip, KeepsThreadsAndStatesWhereTheFormatCan) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const Profile profile = AwkwardProfile(seed);
    Filter filter{.threads = {static_cast<ThreadId>(profile.threads.size() - 1)}};
    filter.states.set(static_cast<size_t>(VmState::kGc));
    for (Exporter write : {ExportPprof, ExportCpuprofile}) {
      ASSERT_EQ(TotalsOfFunctions(LoadText(Exported(profile, write)).profile, true, filter),
                TotalsOfFunctions(profile, true, filter))
          << "seed " << seed;
    }
  }
}

TEST(FoldedExport, SumsEqualStacksAndSetsIdleTicksApart) {
  EXPECT_EQ(Exported(LoadText(LogOfStacks("f;Add\nWait @8\nf;Add\n")).profile, ExportFolded),
            "f (/app/a.js:1:1);Add [builtin] 2\n(idle);Wait [builtin] 1\n");
}

TEST(Export, WritesFilesThatCanBeReadWhenNoTickIsSelected) {
  const Loaded loaded = LoadText(LogOfStacks("f\n"));
  for (Exporter write : {ExportPprof, ExportCpuprofile})
    EXPECT_EQ(SampleLines(LoadText(Exported(loaded.profile, write, {.ignore = {"f"}})).profile),
              "");
}

}  // namespace
}  // namespace tickscope::internal
