#include "cli/live_table.h"

#include <algorithm>

#include "base/lists.h"
#include "cli/terminal.h"
#include "os/clock.h"
#include "present/tables/result_writer.h"
#include "present/words/units.h"

namespace tickscope::internal {

LiveTable::LiveTable() : started_(SteadyClockUs()), drawn_(started_) {}

void LiveTable::Add(const Profile& profile, StackId stack) {
  const StackId owner = ScriptedPart(profile, stack);
  const Function& function = profile.FunctionOf(owner != StackTree::kRoot ? owner : stack);
  ++rows_[{std::string(profile.strings[function.name]), std::string(profile.strings[function.file]),
           function.line, function.kind}]
        .fresh;
}

void LiveTable::Refresh(Micros interval) {
  constexpr Micros kPeriod = 500'000;
  constexpr double kWeightOfFresh = 0.4;
  constexpr size_t kMostRows = 5000;
  const Micros now = SteadyClockUs();
  if (now - drawn_ < kPeriod) return;
  for (auto& [key, ticks] : rows_) {
    const double rate = static_cast<double>(ticks.fresh) * static_cast<double>(interval) /
                        static_cast<double>(now - drawn_);
    ticks.rate += (has_rates_ ? kWeightOfFresh : 1) * (rate - ticks.rate);
    ticks.all += std::exchange(ticks.fresh, 0);
  }
  has_rates_ = true;
  drawn_ = now;
  if (rows_.size() > kMostRows)
    std::erase_if(rows_, [](const auto& row) { return row.second.rate < 1e-6; });
  const std::string text = Text(now, interval);
  Erase();
  // Lines are kept from wrapping, which would spoil their count.
  WriteToStandardError("\x1b[?7l" + text + "\x1b[?7h");
  lines_on_screen_ = std::count(text.begin(), text.end(), '\n');
}

std::string LiveTable::Text(Micros now, Micros interval) {
  constexpr size_t kRowsShown = 15;
  constexpr double kWhole = 1e6;
  std::vector<const std::pair<const Key, Ticks>*> hottest;
  double busy = 0;
  for (const auto& row : rows_) {
    hottest.push_back(&row);
    busy += row.second.rate;
  }
  RankBy(hottest, [](const auto* row) { return row->second.rate; });
  KeepFirst(hottest, kRowsShown);
  StringSink text;
  WriteResult({.style = StyleFor(Stream::kError)}, text, [&](ResultWriter& out) {
    out.Say(fmt::format("{} recorded. Now busy for {:.0f}% of one thread's time.",
                        FormatDuration(now - started_), 100 * busy));
    ResultTable table(out, {});
    for (const auto* row : hottest) {
      const auto& [name, file, line, kind] = row->first;
      const SourceFunction function{name, file, line, 0, kind, CategoryOfFunction(kind, file)};
      table.Row().Cell("now", cell::Percent{{static_cast<Amount>(row->second.rate * kWhole)},
                                            {static_cast<Amount>(kWhole)}});
      out.Cell("own", cell::Time{static_cast<Micros>(row->second.all) * interval})
          .Cell("function", cell::Name{function})
          .Cell("", cell::Definition{function});
    }
    table.End();
  });
  return text.text();
}

void LiveTable::Erase() {
  if (lines_on_screen_ > 0)
    WriteToStandardError(fmt::format("\r\x1b[{}A\x1b[J", std::exchange(lines_on_screen_, 0)));
}

}  // namespace tickscope::internal
