#include "present/results/stalls_output.h"

#include <algorithm>

#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/names.h"
#include "present/words/overview.h"
#include "present/words/units.h"

namespace tickscope::internal {
namespace {

// The frames of `stack` that are worth naming, outermost first, with direct recursion shown once.
// They are the user's callers, or all named callers if there are none, and the innermost frame.
std::vector<ViewFunctionId> NotableFrames(const View& view, PathId stack) {
  std::vector<ViewFunctionId> all;
  for (LocationId location : view.paths.Labels(stack)) {
    const ViewFunctionId function = view.locations[location].function;
    if (all.empty() || all.back() != function) all.push_back(function);
  }
  std::vector<ViewFunctionId> notable;
  std::copy_if(all.begin(), all.end() - 1, std::back_inserter(notable), [&](ViewFunctionId id) {
    return IsScripted(view.functions[id].kind) && view.functions[id].category != Category::kRuntime;
  });
  if (notable.empty()) {
    std::copy_if(all.begin(), all.end() - 1, std::back_inserter(notable),
                 [&](ViewFunctionId id) { return view.functions[id].name != kAnonymousName; });
  }
  notable.push_back(all.back());
  return notable;
}

// A stack on one line, such as "handle > … > login > validateEmail". If it is too wide, the middle
// is left out, because the end says what ran and the start says why.
std::string StackChain(const View& view, PathId stack, size_t width) {
  std::vector<std::string> names;
  for (ViewFunctionId id : NotableFrames(view, stack))
    names.push_back(Printable(NameOrPlace(view.functions[id])));
  std::string tail = names.back();
  for (size_t i = names.size() - 1; i-- > 0;) {
    const std::string head = i == 0 ? "" : ClipEnd(names.front(), width / 3) + " > … > ";
    if (DisplayWidth(head) + DisplayWidth(names[i]) + DisplayWidth(" > ") + DisplayWidth(tail) >
        width) {
      const std::string shortened = ClipEnd(names.front(), width / 3) + " > … > " + tail;
      return DisplayWidth(shortened) <= width ? shortened : ClipEnd(tail, width);
    }
    tail.insert(0, names[i] + " > ");
  }
  return ClipEnd(tail, width);
}

// The options that select this stall. The range is widened to whole milliseconds, unless the stall
// is so short that this would take in much else.
std::string ZoomOptions(const View& view, const Stall& stall) {
  std::string options =
      stall.duration >= 20'000
          ? fmt::format("--range {},{}", stall.start / 1000, (stall.end() + 999) / 1000)
          : fmt::format("--range {:.3f},{:.3f}", ToMs(stall.start), ToMs(stall.end()));
  if (view.profile->threads.size() > 1) options += fmt::format(" --thread {}", Index(stall.thread));
  return options;
}

// A stall's cause in one line. Its stack leads to the function with the most own time, and is shown
// only if that function took enough of the stall to be called its cause.
std::string CauseOfStall(const View& view, const Stall& stall, size_t width) {
  if (!stall.has_known_cause()) return "cause unknown: it has almost no ticks";
  const double share = Share(stall.own, stall.total);
  if (share >= kTellingShare) return StackChain(view, stall.stack, width);
  return ClipEnd(
      fmt::format("many functions; most in {} ({})",
                  Printable(ShortName(view.functions[stall.function])), FormatWholePercent(share)),
      width);
}

std::string StallLabels(const View& view, const Stall& stall) {
  std::string labels =
      view.profile->threads.size() > 1 ? fmt::format("thread {}", Index(stall.thread)) : "";
  for (const std::string_view remark : RemarksOn(stall))
    labels.append(labels.empty() ? "" : ", ").append(remark);
  return labels;
}

std::string_view StallSourceLine(SourceReader& sources, const Location& line) {
  constexpr size_t kMostBytes = 400;  // A bundle may be all one line.
  const SourceFile* source = sources.scripts().TextOf(line.file);
  return source == nullptr ? "" : Trim(source->Line(line.line)).substr(0, kMostBytes);
}

// Writes a table of labelled lines, which say what ran during the stall.
void WriteStallDetails(const View& view, SourceReader& sources, const Stall& stall,
                       ResultWriter& out) {
  const std::string labels = StallLabels(view, stall);
  out.Heading(FormatDuration(stall.duration), {{" at " + FormatDuration(stall.start)},
                                               {labels.empty() ? "" : " (" + labels + ")"}});
  ResultTable table(out, {.is_indented = true});
  const auto add = [&](std::string_view label, std::string_view text, Ink ink = Ink::kPlain) {
    table.Row().Cell("", label, Ink::kDim).Cell("", cell::Text{text}, ink);
  };
  const auto add_part = [&](std::string_view label, double share, std::string_view text) {
    add(label, fmt::format("{:>4}  {}", FormatWholePercent(share), text));
  };
  if (stall.has_known_cause()) {
    const SourceFunction& function = view.functions[stall.function];
    const std::string& folder = out.style().working_folder;
    const size_t room = std::max<size_t>(out.style().width, 40) - 12;
    add("stack", StackChain(view, stall.stack, room), InkOf(function.category));
    add_part("function", Share(stall.own, stall.total),
             ClipEnd(Printable(ShortName(function)), room / 2) + "  " +
                 ClipStart(Printable(ShortPlace(function, folder)), room / 2 - 8));
    if (stall.hottest_line != kNo<LocationId>) {
      const Location& line = view.locations[stall.hottest_line];
      add_part("line", Share(stall.line_own, stall.total),
               fmt::format("{}{}  {}", line.precision == Precision::kApproximate ? "near " : "",
                           ClipStart(Printable(ShortPlace(line.file, line.line, folder)), room / 2),
                           StallSourceLine(sources, line)));
    }
    add_part("gc", Share(stall.gc, stall.total), FormatDuration(stall.gc.amount));
    if (stall.selected != stall.total)
      add_part("selected", Share(stall.selected, stall.total),
               FormatDuration(stall.selected.amount) + " passes the filters");
  }
  if (stall.may_be_sliced) add("caution", kSlicedStallCaveat);
  if (stall.is_notably_silent())
    add_part("no ticks", Share({stall.silent}, {stall.duration}),
             fmt::format("{}; {}", FormatDuration(stall.silent), kCausesOfSilence));
  add("zoom", ZoomOptions(view, stall));
  table.End();
}

void AddStallFields(const View& view, const Stall& stall, ResultWriter& row) {
  row.Field("start_ms", cell::Time{stall.start}).Field("duration_ms", cell::Time{stall.duration});
  row.Field("thread", Index(stall.thread)).Field("startup", stall.is_startup);
  row.Field("name", cell::Name{view.functions[stall.function]});
  std::vector<cell::Value> stack;
  for (LocationId location : view.paths.Labels(stall.stack))
    stack.emplace_back(view.functions[view.locations[location].function].name);
  row.Array("stack", stack);
  row.Field("ticks", stall.total).Field("own", stall.own).Field("gc", stall.gc);
  row.Field("waiting", stall.waiting).Field("selected", stall.selected);
  row.Field("may_be_sliced", stall.may_be_sliced).Field("silent_ms", cell::Time{stall.silent});
  if (stall.hottest_line == kNo<LocationId>) {
    row.Field("hottest_line", {});
  } else {
    const Location& line = view.locations[stall.hottest_line];
    row.Object("hottest_line",
               {{"file", cell::OrNull(line.file)}, {"line", line.line}, {"own", stall.line_own}});
  }
}

}  // namespace

bool HasSeveralClocks(const View& view) {
  return view.threads.size() > 1 &&
         view.AnyThread([](const Thread& thread) { return !thread.has_common_clock; });
}

std::vector<std::string_view> RemarksOn(const Stall& stall) {
  std::vector<std::string_view> remarks;
  if (stall.is_startup) remarks.emplace_back("start-up");
  if (stall.is_mostly_waiting()) remarks.emplace_back("Atomics.wait");
  if (stall.may_be_sliced) remarks.emplace_back("maybe many turns");
  return remarks;
}

void WriteStalls(const View& view, SourceReader& sources, std::span<const Stall> stalls,
                 Micros min_duration, ResultWriter& out) {
  out.Begin(view).Say(DescribeTime(view), Ink::kDim);
  const std::string least = FormatDuration(min_duration);
  Micros blocked = 0;
  for (const Stall& stall : stalls) blocked += stall.duration;
  out.Paragraph(stalls.empty()
                    ? fmt::format("No stall of {} or more; --min sets that length.", least)
                    : fmt::format("{} of {} or more, {} in all",
                                  FormatCount(stalls.size(), "stall"), least,
                                  FormatDuration(blocked)));
  if (!stalls.empty() && HasSeveralClocks(view))
    out.Say(std::string(kSeveralClocksCaveat), Ink::kDim);
  ResultTable table(out, {.key = "rows", .more = "shorter stall"});
  for (const Stall& stall : table.Limit(stalls, 10)) {
    AddStallFields(view, stall, table.Row());
    if (out.is_for_people()) WriteStallDetails(view, sources, stall, out);
  }
  table.End();
}

void WriteLongestStalls(const View& view, std::span<const Stall> stalls, ResultWriter& out) {
  if (!stalls.empty()) out.Heading("Longest stalls", {});
  size_t label_width = 0;
  for (const Stall& stall : stalls)
    label_width = std::max(label_width, StallLabels(view, stall).size());
  constexpr size_t kTimesWidth = 30;
  const size_t room = std::max<size_t>(out.style().width, 72) - kTimesWidth - label_width;
  ResultTable table(out, {.key = "stalls", .is_indented = true});
  for (const Stall& stall : stalls) {
    AddStallFields(view, stall, table.Row());
    out.Cell("", fmt::format("at {} for {}", FormatDuration(stall.start),
                             FormatDuration(stall.duration)));
    out.Words(
        "", [&] { return CauseOfStall(view, stall, room); },
        InkOf(view.functions[stall.function].category));
    out.Cell("", StallLabels(view, stall), Ink::kDim);
  }
  table.End();
}

}  // namespace tickscope::internal
