#include "present/results/timeline_output.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

constexpr size_t kLaneLabelColumns = 21;
constexpr size_t kLaneHeadColumns = kLaneLabelColumns + 9;
constexpr std::string_view kKindLetters = "ibmOjwxBscre? ";  // In the order of CodeKind.

std::string FormatPlotTime(double ms) {
  if (ms > 0 && ms < 0.095) return fmt::format("{:.0f} µs", ms * 1000);
  return FormatDuration(std::llround(ms * 1000));
}

// Rounds to nanoseconds, so that JSON has no digits that come only from floating-point error.
double RoundedMs(double ms) { return std::round(ms * 1e6) / 1e6; }

void WriteLaneRow(std::string_view label, std::string_view share, std::string_view cells, Ink ink,
                  const TextStyle& style, Sink& out) {
  out.Print("{}{} {:>6} │{}│\n", label, std::string(kLaneLabelColumns - DisplayWidth(label), ' '),
            share, style.Paint(cells, ink));
}

size_t TextColumnOf(const ThreadTimeline& plot, double time, size_t columns) {
  return std::min(columns - 1, static_cast<size_t>(plot.ShareOf(time - plot.range.start) *
                                                   static_cast<double>(columns)));
}

void WriteStallRow(const ThreadTimeline& plot, size_t columns, const TextStyle& style, Sink& out) {
  if (plot.stalls.empty()) return;
  std::string cells(columns, ' ');
  double total_ms = 0;
  for (const auto& [span, stall] : plot.stalls) {
    std::fill(cells.begin() + TextColumnOf(plot, span.start, columns),
              cells.begin() + TextColumnOf(plot, span.end, columns) + 1,
              stall.is_startup ? '-' : '=');
    total_ms += span.length();
  }
  WriteLaneRow("stalls", FormatPercent(plot.ShareOf(total_ms)), cells, Ink::kWarning, style, out);
}

void WriteDeoptRow(const ThreadTimeline& plot, size_t columns, const TextStyle& style, Sink& out) {
  if (plot.deopts.empty()) return;
  std::string cells(columns, ' ');
  for (const DeoptMark& mark : plot.deopts) cells[TextColumnOf(plot, mark.time, columns)] = '!';
  WriteLaneRow("deoptimisations", FormatCount(plot.deopts.size()), cells, Ink::kWarning, style,
               out);
}

void WriteTextAxis(Interval range, size_t columns, const TextStyle& style, Sink& out) {
  std::string line;
  size_t used = 0;
  for (const AxisMark& mark : TimeMarks(range, columns / 10)) {
    const auto column = static_cast<size_t>((mark.value - range.start) / range.length() *
                                            static_cast<double>(columns));
    if (column < used || column + mark.label.size() > columns) continue;
    line += std::string(column - used, ' ') + "└" + mark.label + " ";
    used = column + mark.label.size() + 2;
  }
  if (line.empty()) return;
  line.pop_back();
  out.Print("{}{}\n", std::string(kLaneHeadColumns, ' '), style.Paint(line, Ink::kDim));
}

void DrawThreadLanes(const ThreadTimeline& plot, const TextStyle& style, Sink& out) {
  constexpr std::array<std::string_view, kFullColumn + 1> kBars = {" ", "▁", "▂", "▃", "▄",
                                                                   "▅", "▆", "▇", "█"};
  const size_t columns =
      std::max<size_t>(style.width == TextStyle::kUnlimited ? TextStyle().width : style.width, 50) -
      kLaneHeadColumns - 1;
  WriteStallRow(plot, columns, style, out);
  for (const LaneColumns& lane : LanesInColumns(plot, columns)) {
    std::string cells;
    for (const uint8_t level : lane.levels) cells += kBars[level];
    WriteLaneRow(LaneLabel(lane, kLaneLabelColumns), FormatPercent(plot.ShareOf(lane.total_ms)),
                 cells, lane.kind == Lane::Kind::kSilence ? Ink::kDim : Ink::kPlain, style, out);
  }
  std::string letters;
  for (const CodeKind kind : KindsInColumns(plot, 0, columns)) letters += kKindLetters[Index(kind)];
  WriteLaneRow("running code ~", "", letters, Ink::kPlain, style, out);
  WriteDeoptRow(plot, columns, style, out);
  WriteTextAxis(plot.range, columns, style, out);
}

void WriteKindsAndPauses(const ThreadTimeline& plot, ResultWriter& out) {
  std::vector<std::string> kinds;
  const double busy_ms = std::accumulate(plot.kind_ms.begin(), plot.kind_ms.end(), 0.0);
  for (size_t i = 0; i < plot.kind_ms.size(); ++i) {
    if (plot.kind_ms[i] > 0)
      kinds.push_back(fmt::format("{} {} {}", kKindLetters[i], kCodeKindNames[i],
                                  FormatWholePercent(plot.kind_ms[i] / busy_ms)));
  }
  out.Flow(kinds, {"Code        ", Ink::kDim});
  std::vector<std::string> pauses;
  for (const Pause& pause : FirstRows(plot.pauses, out.options().Limit(kLabelledPauses)))
    pauses.push_back(DescribePause(pause) + " at " + FormatPlotTime(pause.span.start));
  out.Flow(pauses, {"Pauses      ", Ink::kDim});
}

void AddRangeField(Interval range, ResultWriter& out) {
  out.Array("range_ms", {RoundedMs(range.start), RoundedMs(range.end)});
}

void WriteTimelineThreads(const Timeline& timeline, ResultWriter& out) {
  ResultTable threads(out, {.key = "threads"});
  for (const ThreadTimeline& plot : timeline.threads) {
    AddRangeField(plot.range, threads.Row().Field("thread", Index(plot.thread)));
    ResultTable kinds(out, {.key = "code_kinds"});
    for (size_t i = 0; i < plot.kind_ms.size(); ++i) {
      if (plot.kind_ms[i] > 0)
        kinds.Row().Field("name", kCodeKindNames[i]).Field("total_ms", RoundedMs(plot.kind_ms[i]));
    }
    kinds.End();
  }
  threads.End();
}

// One table of what all threads have: `rows_of` gives a thread's items, and `add` an item's fields.
template <typename RowsOf, typename Add>
void WriteAcrossThreads(const Timeline& timeline, std::string_view key, ResultWriter& out,
                        const RowsOf& rows_of, const Add& add) {
  ResultTable table(out, {.key = key});
  for (const ThreadTimeline& plot : timeline.threads) {
    for (const auto& item : std::invoke(rows_of, plot)) {
      table.Row().Field("thread", Index(plot.thread));
      add(plot, item);
    }
  }
  table.End();
}

void WriteTimelineTables(const View& view, const Timeline& timeline, ResultWriter& out) {
  AddRangeField(timeline.range, out.Field("common_clock", timeline.has_common_clock));
  WriteTimelineThreads(timeline, out);
  WriteAcrossThreads(timeline, "timers", out, &ThreadTimeline::lanes,
                     [&](const ThreadTimeline& plot, const Lane& lane) {
                       out.Field("name", lane.name).Field("total_ms", RoundedMs(lane.total_ms));
                       out.Field("percent", RoundedMs(plot.ShareOf(lane.total_ms) * 100));
                       out.Field("sampled", lane.is_sampled)
                           .Field("background", lane.kind == Lane::Kind::kBackground);
                     });
  const auto pauses_of = [&](auto& plot) { return FirstRows(plot.pauses, out.options().Limit(0)); };
  WriteAcrossThreads(timeline, "pauses", out, pauses_of, [&](auto& /*plot*/, const Pause& pause) {
    out.Field("start_ms", RoundedMs(pause.span.start)).Field("cause", pause.cause);
    out.Field("duration_ms", RoundedMs(pause.span.length())).Field("sampled", pause.is_sampled);
  });
  WriteAcrossThreads(
      timeline, "deopts", out, &ThreadTimeline::deopts, [&](auto& /*plot*/, const DeoptMark& mark) {
        out.Field("time_ms", RoundedMs(mark.time)).Field("code_bytes", mark.deopt->code_size);
        out.Field("reason", cell::OrNull(view.profile->strings[mark.deopt->reason]));
      });
}

}  // namespace

void WriteTimeline(const View& view, const Timeline& timeline, ResultWriter& out) {
  if (!out.is_for_people()) return WriteTimelineTables(view, timeline, out);
  out.Say(DescribeTime(view), Ink::kDim);
  for (const ThreadTimeline* plot : BusiestThreads(timeline, kMostTimelineThreads)) {
    out.Say("");
    if (timeline.threads.size() > 1)
      out.Say(ClipEnd(Printable(DescribeThread(view, timeline, plot->thread)), out.style().width),
              Ink::kBold);
    DrawThreadLanes(*plot, out.style(), *out.Canvas());
    WriteKindsAndPauses(*plot, out);
  }
  out.Paragraph(TimelineFootnote(timeline), Ink::kDim);
}

std::string DescribeThread(const View& view, const Timeline& timeline, ThreadId id) {
  const Thread& thread = view.profile->threads[id];
  return fmt::format("Thread {}{}{}   {}", Index(id),
                     thread.process_id ? fmt::format(" of process {}", *thread.process_id) : "",
                     timeline.has_common_clock ? "" : ", on its own clock",
                     thread.name.empty() ? BaseName(thread.input) : std::string_view(thread.name));
}

std::string LaneLabel(const LaneColumns& lane, size_t width) {
  const std::string_view mark = lane.is_sampled                        ? " ~"
                                : lane.kind == Lane::Kind::kBackground ? " +"
                                                                       : "";
  return ClipEnd(Printable(lane.label), width - mark.size()).append(mark);
}

std::string DescribePause(const Pause& pause) {
  return fmt::format("{}{} {}", pause.is_sampled ? "~" : "", FormatPlotTime(pause.span.length()),
                     pause.cause);
}

std::string TimelineFootnote(const Timeline& timeline) {
  if (timeline.threads.empty()) return "There is nothing to draw.";
  const bool has_background = AnyOf(timeline.threads, [](const ThreadTimeline& plot) {
    return AnyOf(plot.lanes, [](const Lane& lane) {
      return lane.kind == Lane::Kind::kBackground && !lane.spans.empty();
    });
  });
  std::string footnote = "~ sampled";
  if (has_background) footnote += "   + on a background thread";
  if (timeline.threads.size() > kMostTimelineThreads)
    footnote += fmt::format(
        "   {} not shown; see --thread",
        FormatCount(timeline.threads.size() - kMostTimelineThreads, "less busy thread"));
  return footnote;
}

std::vector<AxisMark> TimeMarks(Interval range, size_t most) {
  if (range.length() == 0 || most == 0) return {};
  const double least_step = range.length() / static_cast<double>(most);
  const double power = std::pow(10.0, std::floor(std::log10(least_step)));
  const double step = power * (least_step <= power       ? 1
                               : least_step <= 2 * power ? 2
                               : least_step <= 5 * power ? 5
                                                         : 10);
  const bool in_seconds = step >= 100 && range.end >= 2000;
  const double unit = in_seconds ? 1000 : 1;
  const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step / unit) - 1e-9)));
  std::vector<AxisMark> marks;
  for (size_t i = 0; i <= most; ++i) {
    const double value = (std::ceil(range.start / step) + static_cast<double>(i)) * step;
    if (value > range.end) break;
    marks.push_back(
        {value, fmt::format("{:.{}f} {}", value / unit, decimals, in_seconds ? "s" : "ms")});
  }
  return marks;
}

}  // namespace tickscope::internal
