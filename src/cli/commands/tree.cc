
#include "base/lists.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "present/results/results.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

int RunTree(Session& session) {
  const Arguments& arguments = session.arguments();
  CallTreeOptions options{
      .bottom_up = arguments.Has("--bottom-up"),
      .flat = arguments.Has("--flat"),
      .min_share = arguments.Percent("--min-percent").value_or(session.wants_json() ? 0 : 1) / 100,
      .max_depth = arguments.Count("--depth").value_or(0),
      .max_children = session.Limit(0)};
  const View view = session.LoadView(Detail::kFunction);
  if (const auto root = arguments.Value("--root")) {
    options.is_root = [name = *root](const SourceFunction& function) {
      return AnswersTo(function, name);
    };
    if (!AnyOf(view.functions, options.is_root)) {
      session.notes().Add(
          "unmatched-root",
          fmt::format("--root '{}' is no sampled function; `tickscope top` lists their names",
                      *root));
    }
  }
  const CallTree tree = BuildCallTree(view, options);
  if (tree[kCallTreeTop].children.empty() && !view.samples.empty() &&
      session.notes().Find("unmatched-root") == nullptr) {
    session.notes().Add("all-pruned", "every node is below --min-percent; 0 shows all");
  }
  session.Print([&](ResultWriter& out) { WriteTree(view, tree, out); });
  return 0;
}

}  // namespace

Command TreeCommand() {
  return {
      .name = "tree",
      .answers = "Who calls whom?",
      .description =
          "Shows the call tree, from the outermost functions inwards or from the running ones "
          "outwards.",
      .options = {{"--bottom-up", "", "Start at the running function and list its callers"},
                  {"--root", "NAME", "Start at this function, named or given as FILE:LINE"},
                  {"--flat", "", "List each function once, whatever its depth"},
                  {"--min-percent", "P", "Leave out lighter nodes; by default 1, or 0 with --json"},
                  {"--depth", "N", "Levels to show; by default all"},
                  {"--limit", "N", "Children to show for each node; by default all"}},
      .examples = {{"tickscope tree --root render", "What does render spend its time on?"},
                   {"tickscope tree --root render --bottom-up", "Who calls it?"},
                   {"tickscope tree --hide '^node:' --depth 8", "Without Node's own frames"}},
      .run = RunTree};
}

}  // namespace tickscope::internal
