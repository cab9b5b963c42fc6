#include "present/results/stalls_output.h"

#include <algorithm>

#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/tables/text_table.h"
#include "present/words/names.h"
#include "present/words/time_line.h"
#include "present/words/units.h"
#include "source/source_reader.h"

namespace tickscope::internal {
namespace {

// The callers worth naming, outermost first: the user's own, with recursion shown once.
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

// "handle > … > login > validateEmail". The end says what ran and the start why, so the middle
// goes.
std::string StackChain(const View& view, PathId stack, size_t width) {
  std::vector<std::string> names;
  for (ViewFunctionId id : NotableFrames(view, stack)) {
    const SourceFunction& function = view.functions[id];
    const bool by_place = function.name == kAnonymousName && !function.file.empty();
    names.push_back(Printable(by_place ? ShortPlace(BaseName(function.file), function.line, "")
                                       : ShortName(function)));
  }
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

// Whole milliseconds that hold the stall, unless that would take in much else.
std::string ZoomOptions(const View& view, const Stall& stall) {
  std::string options =
      stall.duration >= 20'000
          ? fmt::format("--range {},{}", stall.start / 1000, (stall.end() + 999) / 1000)
          : fmt::format("--range {:.3f},{:.3f}", ToMs(stall.start), ToMs(stall.end()));
  if (view.profile->threads.size() > 1) options += fmt::format(" --thread {}", Index(stall.thread));
  return options;
}

// The chain leads to the function with most own time, which must not pass for the whole cause.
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

void AddCauseRows(const View& view, SourceReader& sources, const Stall& stall,
                  const TextStyle& style, TextTable& table) {
  const auto share = [&](Weight part) { return FormatWholePercent(Share(part, stall.total)); };
  const SourceFunction& function = view.functions[stall.function];
  const size_t room = std::max<size_t>(style.width, 40) - 12;
  table.Add(
      {{"stack", Ink::kDim}, {StackChain(view, stall.stack, room), InkOf(function.category)}});
  table.Add(
      {{"function", Ink::kDim},
       fmt::format(
           "{:>4}  {}  {}", share(stall.own), ClipEnd(Printable(ShortName(function)), room / 2),
           ClipStart(Printable(ShortPlace(function, style.working_folder)), room / 2 - 8))});
  if (stall.hottest_line != kNo<LocationId>) {
    const Location& line = view.locations[stall.hottest_line];
    table.Add(
        {{"line", Ink::kDim},
         fmt::format(
             "{:>4}  {}{}  {}", share(stall.line_own),
             line.precision == Precision::kApproximate ? "near " : "",
             ClipStart(Printable(ShortPlace(line.file, line.line, style.working_folder)), room / 2),
             StallSourceLine(sources, line))});
  }
  table.Add({{"gc", Ink::kDim},
             fmt::format("{:>4}  {}", share(stall.gc), FormatDuration(stall.gc.amount))});
  if (stall.selected != stall.total) {
    table.Add({{"selected", Ink::kDim},
               fmt::format("{:>4}  {} passes the filters", share(stall.selected),
                           FormatDuration(stall.selected.amount))});
  }
}

void WriteStall(const View& view, SourceReader& sources, const Stall& stall, const TextStyle& style,
                Sink& out) {
  using enum TextTable::Layout;
  const std::string labels = StallLabels(view, stall);
  out.Print("\n{} at {}{}\n", style.Paint(FormatDuration(stall.duration), Ink::kBold),
            FormatDuration(stall.start), labels.empty() ? "" : " (" + labels + ")");
  TextTable table({kFixed, kName});
  if (stall.has_known_cause()) AddCauseRows(view, sources, stall, style, table);
  if (stall.may_be_sliced) {
    table.Add(
        {{"caution", Ink::kDim},
         "ticks miss work that yields with setImmediate; `run` sees it on Node 16 and later"});
  }
  if (stall.silent * 10 >= stall.duration && stall.silent > 0) {
    table.Add({{"no ticks", Ink::kDim},
               fmt::format("{:>4}  {}; overload, the logging of a script, or another CPU profiler",
                           FormatWholePercent(static_cast<double>(stall.silent) /
                                              static_cast<double>(stall.duration)),
                           FormatDuration(stall.silent))});
  }
  table.Add({{"zoom", Ink::kDim}, ZoomOptions(view, stall)});
  table.Write(style, out, 2);
}

void WriteStallObject(const View& view, const Stall& stall, JsonOutput& json) {
  json.BeginObject()
      .Field("start_ms", ToMs(stall.start))
      .Field("duration_ms", ToMs(stall.duration));
  json.Field("thread", Index(stall.thread)).Field("startup", stall.is_startup);
  json.FunctionFields(view.functions[stall.function]);
  json.Key("stack").BeginArray();
  for (LocationId location : view.paths.Labels(stall.stack))
    json.Value(view.functions[view.locations[location].function].name);
  json.EndArray();
  json.WeightFields("ticks", stall.total);
  json.WeightFields("own", stall.own);
  json.WeightFields("gc", stall.gc);
  json.WeightFields("waiting", stall.waiting);
  json.WeightFields("selected", stall.selected);
  json.Field("may_be_sliced", stall.may_be_sliced);
  json.Field("silent_ms", ToMs(stall.silent)).Key("hottest_line");
  if (stall.hottest_line == kNo<LocationId>) {
    json.Null();
  } else {
    const Location& line = view.locations[stall.hottest_line];
    json.BeginObject().FieldOrNull("file", line.file).Field("line", line.line);
    json.WeightFields("own", stall.line_own);
    json.EndObject();
  }
  json.EndObject();
}

std::span<const Stall> FirstStalls(std::span<const Stall> stalls, size_t limit) {
  return limit == 0 ? stalls : stalls.first(std::min(limit, stalls.size()));
}

}  // namespace

std::vector<std::string_view> RemarksOn(const Stall& stall) {
  std::vector<std::string_view> remarks;
  if (stall.is_startup) remarks.emplace_back("start-up");
  if (stall.is_mostly_waiting()) remarks.emplace_back("Atomics.wait");
  if (stall.may_be_sliced) remarks.emplace_back("maybe many turns");
  return remarks;
}

void WriteStallsText(const View& view, SourceReader& sources, std::span<const Stall> stalls,
                     Micros min_duration, size_t limit, const TextStyle& style, Sink& out) {
  out.Print("{}\n\n", style.Paint(DescribeTime(view), Ink::kDim));
  if (stalls.empty()) {
    out.Print("No stall of {} or more; --min sets that length.\n", FormatDuration(min_duration));
    return;
  }
  Micros blocked = 0;
  for (const Stall& stall : stalls) blocked += stall.duration;
  out.Print("{} of {} or more, {} in all\n", FormatCount(stalls.size(), "stall"),
            FormatDuration(min_duration), FormatDuration(blocked));
  if (view.threads.size() > 1 &&
      view.AnyThread([](const Thread& thread) { return !thread.has_common_clock; }))
    out.Print("{}\n", style.Paint("Each thread's times are on its own clock.", Ink::kDim));
  const std::span<const Stall> shown = FirstStalls(stalls, limit);
  for (const Stall& stall : shown) WriteStall(view, sources, stall, style, out);
  if (shown.size() < stalls.size())
    out.Print("\n{}\n", style.Paint(FormatCount(stalls.size() - shown.size(), "shorter stall") +
                                        "; --limit 0 shows all",
                                    Ink::kDim));
}

void WriteStallsJson(const View& view, std::span<const Stall> stalls, size_t limit, Sink& out) {
  JsonOutput json(out);
  json.TimeFields(view);
  json.Key("rows");
  WriteStallArray(view, FirstStalls(stalls, limit), json);
  json.End();
}

void WriteLongestStalls(const View& view, std::span<const Stall> stalls, const TextStyle& style,
                        Sink& out) {
  using enum TextTable::Layout;
  if (stalls.empty()) return;
  size_t label_width = 0;
  for (const Stall& stall : stalls)
    label_width = std::max(label_width, StallLabels(view, stall).size());
  constexpr size_t kTimesWidth = 30;
  const size_t room = std::max<size_t>(style.width, 72) - kTimesWidth - label_width;
  TextTable table({kFixed, kName, kFixed});
  for (const Stall& stall : stalls) {
    table.Add(
        {fmt::format("at {} for {}", FormatDuration(stall.start), FormatDuration(stall.duration)),
         {CauseOfStall(view, stall, room), InkOf(view.functions[stall.function].category)},
         {StallLabels(view, stall), Ink::kDim}});
  }
  out.Print("\n{}\n", style.Paint("Longest stalls", Ink::kBold));
  table.Write(style, out, 2);
}

void WriteStallArray(const View& view, std::span<const Stall> stalls, JsonOutput& json) {
  json.BeginArray();
  for (const Stall& stall : stalls) WriteStallObject(view, stall, json);
  json.EndArray();
}

}  // namespace tickscope::internal
