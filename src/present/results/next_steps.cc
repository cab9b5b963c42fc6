// The commands that a summary offers. Each must show something that the summary does not.

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "present/results/results.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

struct NextStep {
  std::string_view command;
  std::string options;
};

// The user can edit a function of the app, so its lines matter, or else what it calls. For any
// other function, the user can only change how often it is called, so its callers matter.
std::optional<NextStep> StepIntoHottest(const View& view, const Summary& summary,
                                        const TextStyle& style) {
  const HotFunction& hottest = summary.hot_functions.front();
  const SourceFunction& function = view.functions[hottest.function];
  if (Share(hottest.totals.own, view.total) < kOutstandingShare) {
    const bool has_packages = summary.categories[Index(Category::kDependency)].ticks > 0;
    return NextStep{"top", has_packages ? "--by package --sort own" : "--sort total"};
  }
  const std::string name = QuoteForShell(NameOrPlace(function), style.working_folder);
  const bool has_lines = AnyOf(summary.hot_lines.rows, [&](const LineWeight& line) {
    return line.function == hottest.function;
  });
  if (function.category == Category::kApp && has_lines)
    return NextStep{"lines", "--function " + name};
  if (function.category == Category::kApp && hottest.totals.total > hottest.totals.self)
    return NextStep{"tree", "--root " + name};
  const bool has_callers = AnyOf(view.samples, [&](const ViewSample& sample) {
    return view.FunctionIdAt(sample.path) == hottest.function &&
           view.paths.parent(sample.path) != PathTree::kRoot;
  });
  if (!has_callers && hottest.totals.self.ticks > 0) return std::nullopt;
  return NextStep{"tree", "--bottom-up --root " + name};
}

std::vector<NextStep> NextSteps(const View& view, const Summary& summary, const TextStyle& style) {
  if (summary.hot_functions.empty()) return {};
  std::vector<NextStep> steps;
  if (const std::optional<NextStep> step = StepIntoHottest(view, summary, style))
    steps.push_back(*step);
  const AppFindings& app = summary.app;
  if (AnyOf(app.lines, [&](const AppLine& line) {
        return line.callee != kNo<ViewFunctionId> && IsScripted(view.functions[line.callee].kind);
      }))
    steps.push_back({"lines", "--app"});
  if (AnyOf(summary.stalls, [](const Stall& stall) { return !stall.is_startup; }))
    steps.push_back({"stalls"});
  if (app.routes && !app.routes->routes.empty()) steps.push_back({"requests"});
  if (app.memory && app.memory->allocated.ticks > 0) {
    const std::string options = view.filter.only_app ? " --bottom-up" : " --app --bottom-up";
    const bool holds_much =
        app.memory->growth || AnyOf(app.memory->holders, [](const Allocator& holder) {
          return holder.bytes.amount >= 5'000'000;
        });
    if (holds_much) steps.push_back({"tree", "--measure live" + options});
    if (!holds_much || Share(app.gc, view.total) >= 0.05)
      steps.push_back({"tree", "--measure allocated" + options});
  }
  if (app.imports && app.imports->is_notable(view)) steps.push_back({"imports"});
  if (const std::optional<Startup> startup = app.imports ? app.imports->startup : std::nullopt;
      startup && view.filter.range.is_everything()) {
    const double share = Share(startup->busy, view.total);
    if (share >= 0.1 && share <= 0.95)
      steps.push_back({"summary", fmt::format("--range {},", startup->end / 1000 + 1)});
  }
  steps.push_back({"html", "--open"});
  return steps;
}

}  // namespace

void WriteNextSteps(const View& view, const Summary& summary, std::string_view inputs,
                    ResultWriter& out) {
  std::vector<std::string> commands;
  for (const auto& [command, options] : NextSteps(view, summary, out.style())) {
    commands.emplace_back(Trim(
        fmt::format("tickscope {}{}{} {}", command, inputs.empty() ? "" : " ", inputs, options)));
  }
  // A command is never clipped. One that has a control character, or fills lines, would not be
  // typed.
  std::erase_if(commands, [&](const std::string& command) {
    return Printable(command) != command || command.size() > inputs.size() + TextStyle().width - 2;
  });
  out.List("next", commands);
  if (commands.empty()) return;
  out.Heading("Next", {});
  out.Commands(commands);
}

}  // namespace tickscope::internal
