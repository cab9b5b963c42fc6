// The result of `dump`: each JavaScript thread's stack, innermost frame first.

#include "analysis/calls/hot_functions.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

bool IsInScriptsTerms(FunctionKind kind) {
  return kind != FunctionKind::kNative && kind != FunctionKind::kLibrary &&
         kind != FunctionKind::kBuiltin;
}

void WriteFrames(const View& view, SourceReader& sources, std::span<const LocationId> frames,
                 ResultWriter& out) {
  ResultTable table(out, {.key = "stack", .is_indented = true, .more = "outer frame"});
  for (const LocationId id : table.Limit(frames, 50)) {
    const Location& location = view.locations[id];
    SourceFunction running = view.functions[location.function];
    const uint32_t first_line = running.line;
    running.file = location.file;
    running.line = location.line;
    running.column = 0;
    const bool is_approximate = location.precision == Precision::kApproximate;
    const std::string text =
        location.line == 0 ? "" : sources.scripts().LineOf(location.file, location.line);
    table.Row().Column("", "name", cell::Name{running}).Cell("", cell::Definition{running});
    out.Cell("", is_approximate ? "~" : "").Cell("", cell::Text{text}, Ink::kDim);
    out.Field("function_line", cell::OrNull(first_line)).Field("text", cell::OrNull(text));
    out.Field("approximate", is_approximate).Field("inlined", location.is_inlined);
  }
  table.End();
}

// Says what the thread is doing below its innermost script: the call that the script made, and the
// function that it has got to.
std::string DescribeState(const View& view, VmState state, std::vector<LocationId> natives) {
  std::erase_if(natives, [&](LocationId id) {
    const SourceFunction& function = view.functions[view.locations[id].function];
    return function.kind == FunctionKind::kLibrary || !ExplainsCaller(function);
  });
  if (state == VmState::kIdle) return "idle, waiting for events";
  std::string text = state == VmState::kGc            ? "collecting garbage"
                     : state == VmState::kAtomicsWait ? "blocked in Atomics.wait"
                                                      : "busy";
  const auto name_of = [&](LocationId id) {
    return ShortName(view.functions[view.locations[id].function]);
  };
  if (natives.empty() || state == VmState::kAtomicsWait) return text;
  text += " in " + name_of(natives.back());
  if (natives.size() > 1)
    text += (natives.size() > 2 ? " > … > " : " > ") + name_of(natives.front());
  return text;
}

}  // namespace

void WriteDump(const View& view, SourceReader& sources, ResultWriter& out) {
  ResultTable threads(out, {.key = "threads"});
  for (const ViewSample& sample : view.samples) {
    const Thread& thread = view.profile->threads[sample.thread];
    std::vector<LocationId> frames;
    std::vector<LocationId> natives;  // Those inside the innermost of `frames`.
    for (PathId path = sample.path; path != PathTree::kRoot; path = view.paths.parent(path)) {
      if (IsInScriptsTerms(view.FunctionAt(path).kind)) {
        frames.push_back(view.paths.label(path));
      } else if (frames.empty()) {
        natives.push_back(view.paths.label(path));
      }
    }
    threads.Row()
        .Field("name", thread.name)
        .Field("role", NameOf(thread.role))
        .Field("state", NameOf(sample.state()));
    std::vector<std::string_view> native_names;
    native_names.reserve(natives.size());
    for (const LocationId id : natives)
      native_names.push_back(view.functions[view.locations[id].function].name);
    out.List("native", native_names);
    if (&sample != &view.samples.front()) out.Say("");
    out.Say(ClipEnd(Printable(thread.name + ": " + DescribeState(view, sample.state(), natives)),
                    out.style().width));
    WriteFrames(view, sources, frames, out);
  }
  threads.End();
}

}  // namespace tickscope::internal
