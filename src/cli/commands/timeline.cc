#include "base/text/strings.h"
#include "cli/commands/commands.h"
#include "cli/picture_options.h"
#include "cli/session.h"
#include "cli/steps/steps.h"
#include "present/pictures/flame_graph.h"
#include "present/pictures/timeline/layout.h"
#include "present/pictures/timeline/writers.h"
#include "present/results/results.h"

namespace tickscope::internal {
namespace {

enum class TimelineFormat : uint8_t { kText, kJson, kSvg, kGnuplot };

TimelineFormat TimelineFormatFrom(const Session& session) {
  const std::string ending = OutputEnding(session.arguments());
  if (session.wants_json() || ending == ".json") return TimelineFormat::kJson;
  if (ending == ".svg") return TimelineFormat::kSvg;
  if (ending == ".gnuplot" || ending == ".gp" || ending == ".plt") return TimelineFormat::kGnuplot;
  if (ending.empty() || ending == ".txt") return TimelineFormat::kText;
  RejectValue("--output", *session.arguments().Value("--output"),
              "a name that ends in .svg, .gnuplot, .json or .txt");
}

double DistortionMsFrom(const Arguments& arguments) {
  constexpr double kPerMs = 1e6;
  const std::string text = arguments.Value("--distortion").value_or("0");
  const auto number = ParseNumber(text);
  if (!number || *number < 0 || *number > kPerMs)
    RejectValue("--distortion", text, "nanoseconds for each record, from 0 to 1000000");
  return *number / kPerMs;
}

int RunTimeline(Session& session) {
  const Arguments& arguments = session.arguments();
  const TimelineFormat format = TimelineFormatFrom(session);
  const int width = PixelsFrom(arguments, "--width", 600, kDefaultPictureWidth);
  const int height = arguments.Has("--height") ? PixelsFrom(arguments, "--height", 100, 0) : 0;
  ResultOptions result = session.result_options();
  result.is_json = format == TimelineFormat::kJson;
  Filter filter = session.filter();
  const TimelineOptions options{filter.range, DistortionMsFrom(arguments)};
  // With --distortion the range is on the corrected clock, so the timeline applies it, not the
  // filter.
  if (options.distortion_ms > 0) filter.range = {};
  const View view = session.ViewOf(session.Load(session.InputFiles()), filter, Detail::kTier);
  RequireTimes(view, session.notes());
  const Timeline timeline = BuildTimeline(view, options);
  if (format == TimelineFormat::kJson || format == TimelineFormat::kText) {
    WriteResult(result, session.output(),
                [&](ResultWriter& out) { WriteTimeline(view, timeline, out); });
  } else {
    const TimelineScene scene = LayOutTimeline(view, timeline, width, height);
    if (height != 0 && scene.height > height)
      session.notes().Add(
          "picture-grew",
          fmt::format("the picture is {} pixels high, which its labels need", scene.height));
    (format == TimelineFormat::kSvg ? WriteTimelineSvg : WriteTimelineGnuplot)(scene,
                                                                               session.output());
  }
  return 0;
}

}  // namespace

Command TimelineCommand() {
  return {
      .name = "timeline",
      .answers = "What happened when?",
      .description =
          "Draws stalls, V8's timers, the kinds of code on the stack, deoptimisations and pauses "
          "against time. Without timer events, lanes and GC pauses come from the ticks and are "
          "marked as sampled.",
      .options = {{"--output", "FILE",
                   "X.svg for a picture, X.gnuplot for a script; by default lanes in the terminal",
                   "-o"},
                  {"--distortion", "NS",
                   "Take this many nanoseconds off the clock for each logged record"},
                  {"--width", "PIXELS", "By default 1600"},
                  {"--height", "PIXELS", "By default 600, or what several threads need"},
                  {"--limit", "N",
                   "Pauses to list for each thread; by default 7, or all with --json"}},
      .examples = {{"tickscope timeline", "Lanes in the terminal"},
                   {"tickscope timeline --range 7s,10s -o timeline.svg",
                    "Three seconds as a picture"}},
      .run = RunTimeline};
}

}  // namespace tickscope::internal
