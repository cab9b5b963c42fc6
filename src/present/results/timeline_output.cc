#include "present/results/timeline_output.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/tables/json_fields.h"
#include "present/words/time_line.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

constexpr size_t kLaneLabelColumns = 21;
constexpr size_t kLaneHeadColumns = kLaneLabelColumns + 9;
constexpr std::string_view kKindLetters = "ibmOjwxBscre? ";

std::string FormatPlotTime(double ms) {
  if (ms > 0 && ms < 0.095) return fmt::format("{:.0f} µs", ms * 1000);
  return FormatDuration(std::llround(ms * 1000));
}

// No more digits than the clock has.
double RoundedMs(double ms) { return std::round(ms * 1e6) / 1e6; }

void WriteLaneRow(std::string_view label, std::string_view share, std::string_view cells, Ink ink,
                  const TextStyle& style, Sink& out) {
  out.Print("{}{} {:>6} │{}│\n", label, std::string(kLaneLabelColumns - DisplayWidth(label), ' '),
            share, style.Paint(cells, ink));
}

void WriteStallRow(const ThreadTimeline& plot, size_t columns, const TextStyle& style, Sink& out) {
  if (plot.stalls.empty()) return;
  std::string cells(columns, ' ');
  double total_ms = 0;
  for (const StallMark& mark : plot.stalls) {
    const auto column = [&](double time) {
      return std::min(columns - 1, static_cast<size_t>(plot.ShareOf(time - plot.range.start) *
                                                       static_cast<double>(columns)));
    };
    std::fill(cells.begin() + column(mark.span.start), cells.begin() + column(mark.span.end) + 1,
              mark.stall.is_startup ? '-' : '=');
    total_ms += mark.span.length();
  }
  WriteLaneRow("stalls", FormatPercent(plot.ShareOf(total_ms)), cells, Ink::kWarning, style, out);
}

void WriteDeoptRow(const ThreadTimeline& plot, size_t columns, const TextStyle& style, Sink& out) {
  if (plot.deopts.empty()) return;
  std::string cells(columns, ' ');
  for (const DeoptMark& mark : plot.deopts)
    cells[std::min(columns - 1, static_cast<size_t>(plot.ShareOf(mark.time - plot.range.start) *
                                                    static_cast<double>(columns)))] = '!';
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

// Writes `items` after a heading, on as few lines as fit.
void WriteTimelineList(std::string_view heading, const std::vector<std::string>& items,
                       const TextStyle& style, Sink& out) {
  constexpr size_t kHeadingColumns = 12;
  if (items.empty()) return;
  out.Write(style.Paint(fmt::format("{:{}}", heading, kHeadingColumns), Ink::kDim));
  size_t used = kHeadingColumns;
  for (const std::string& item : items) {
    if (used > kHeadingColumns && used + 3 + DisplayWidth(item) > style.width) {
      out.Print("\n{:{}}", "", kHeadingColumns);
      used = kHeadingColumns;
    }
    const std::string text = (used > kHeadingColumns ? "   " : "") + item;
    out.Write(text);
    used += DisplayWidth(text);
  }
  out.Write('\n');
}

size_t PausesToShow(const ThreadTimeline& plot, size_t limit) {
  return limit == 0 ? plot.pauses.size() : std::min(limit, plot.pauses.size());
}

void WriteThreadLanes(const ThreadTimeline& plot, size_t pause_limit, const TextStyle& style,
                      Sink& out) {
  constexpr std::array<std::string_view, kFullColumn + 1> kBars = {" ", "▁", "▂", "▃", "▄",
                                                                   "▅", "▆", "▇", "█"};
  const size_t columns = std::max<size_t>(style.width, 50) - kLaneHeadColumns - 1;
  WriteStallRow(plot, columns, style, out);
  for (const LaneColumns& lane : LanesInColumns(plot, columns)) {
    std::string cells;
    for (const uint8_t level : lane.levels) cells += kBars[level];
    WriteLaneRow(LaneLabel(lane, kLaneLabelColumns), FormatPercent(plot.ShareOf(lane.total_ms)),
                 cells, lane.kind == Lane::Kind::kSilence ? Ink::kDim : Ink::kPlain, style, out);
  }
  std::string letters;
  for (const CodeKind kind : KindsInColumns(plot, 0, columns))
    letters += kKindLetters[static_cast<size_t>(kind)];
  WriteLaneRow("running code ~", "", letters, Ink::kPlain, style, out);
  WriteDeoptRow(plot, columns, style, out);
  WriteTextAxis(plot.range, columns, style, out);

  std::vector<std::string> kinds;
  const double busy_ms = std::accumulate(plot.kind_ms.begin(), plot.kind_ms.end(), 0.0);
  for (size_t i = 0; i < plot.kind_ms.size(); ++i) {
    if (plot.kind_ms[i] > 0)
      kinds.push_back(fmt::format("{} {} {}", kKindLetters[i], kCodeKindNames[i],
                                  FormatWholePercent(plot.kind_ms[i] / busy_ms)));
  }
  WriteTimelineList("Code", kinds, style, out);
  std::vector<std::string> pauses;
  for (size_t i = 0; i < PausesToShow(plot, pause_limit); ++i)
    pauses.push_back(DescribePause(plot.pauses[i]) + " at " +
                     FormatPlotTime(plot.pauses[i].span.start));
  WriteTimelineList("Pauses", pauses, style, out);
}

void WriteRangeField(Interval range, JsonOutput& json) {
  json.Key("range_ms")
      .BeginArray()
      .Value(RoundedMs(range.start))
      .Value(RoundedMs(range.end))
      .EndArray();
}

void WriteTimerArray(const Timeline& timeline, JsonOutput& json) {
  json.Key("timers").BeginArray();
  for (const ThreadTimeline& plot : timeline.threads) {
    for (const Lane& lane : plot.lanes) {
      json.BeginObject()
          .Field("name", lane.name)
          .Field("percent", RoundedMs(plot.ShareOf(lane.total_ms) * 100));
      json.Field("total_ms", RoundedMs(lane.total_ms)).Field("thread", Index(plot.thread));
      json.Field("sampled", lane.is_sampled)
          .Field("background", lane.kind == Lane::Kind::kBackground)
          .EndObject();
    }
  }
  json.EndArray();
}

void WritePauseArray(const Timeline& timeline, size_t limit, JsonOutput& json) {
  json.Key("pauses").BeginArray();
  for (const ThreadTimeline& plot : timeline.threads) {
    for (const Pause& pause : std::span(plot.pauses).first(PausesToShow(plot, limit))) {
      json.BeginObject()
          .Field("start_ms", RoundedMs(pause.span.start))
          .Field("duration_ms", RoundedMs(pause.span.length()));
      json.Field("cause", pause.cause)
          .Field("thread", Index(plot.thread))
          .Field("sampled", pause.is_sampled)
          .EndObject();
    }
  }
  json.EndArray();
}

void WriteDeoptArray(const View& view, const Timeline& timeline, JsonOutput& json) {
  json.Key("deopts").BeginArray();
  for (const ThreadTimeline& plot : timeline.threads) {
    for (const auto& [time, deopt] : plot.deopts) {
      json.BeginObject().Field("time_ms", RoundedMs(time)).Field("code_bytes", deopt->code_size);
      json.FieldOrNull("reason", view.profile->strings[deopt->reason])
          .Field("thread", Index(plot.thread))
          .EndObject();
    }
  }
  json.EndArray();
}

}  // namespace

void WriteTimelineText(const View& view, const Timeline& timeline, size_t pause_limit,
                       const TextStyle& style, Sink& out) {
  out.Print("{}\n", style.Paint(DescribeTime(view), Ink::kDim));
  for (const ThreadTimeline* plot : BusiestThreads(timeline, kMostTimelineThreads)) {
    out.Write('\n');
    if (timeline.threads.size() > 1)
      out.Print("{}\n", style.Paint(ClipEnd(Printable(DescribeThread(view, timeline, plot->thread)),
                                            style.width),
                                    Ink::kBold));
    WriteThreadLanes(*plot, pause_limit, style, out);
  }
  if (const std::string footnote = TimelineFootnote(timeline); !footnote.empty())
    out.Print("\n{}\n", style.Paint(footnote, Ink::kDim));
}

void WriteTimelineJson(const View& view, const Timeline& timeline, size_t pause_limit, Sink& out) {
  JsonOutput json(out);
  WriteRangeField(timeline.range, json);
  json.Field("common_clock", timeline.has_common_clock).Key("threads").BeginArray();
  for (const ThreadTimeline& plot : timeline.threads) {
    json.BeginObject().Field("thread", Index(plot.thread));
    WriteRangeField(plot.range, json);
    json.Key("code_kinds").BeginArray();
    for (size_t i = 0; i < plot.kind_ms.size(); ++i) {
      if (plot.kind_ms[i] > 0)
        json.BeginObject()
            .Field("name", kCodeKindNames[i])
            .Field("total_ms", RoundedMs(plot.kind_ms[i]))
            .EndObject();
    }
    json.EndArray().EndObject();
  }
  json.EndArray();
  WriteTimerArray(timeline, json);
  WritePauseArray(timeline, pause_limit, json);
  WriteDeoptArray(view, timeline, json);
  json.End();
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
  const bool has_background =
      std::any_of(timeline.threads.begin(), timeline.threads.end(), [](const ThreadTimeline& plot) {
        return std::any_of(plot.lanes.begin(), plot.lanes.end(), [](const Lane& lane) {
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
