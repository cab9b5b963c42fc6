#include "cli/commands/commands.h"
#include "cli/session.h"
#include "present/results/results.h"

namespace tickscope::internal {
namespace {

int RunTop(Session& session) {
  const auto grouping =
      static_cast<Grouping>(session.arguments().Choice("--by", kGroupingNames).value_or(0));
  const auto order =
      static_cast<TopOrder>(session.arguments().Choice("--sort", kTopOrderNames).value_or(0));
  const View view =
      session.LoadView(grouping == Grouping::kTier ? Detail::kTier : Detail::kFunction);
  const TopTable top = BuildTop(view, grouping, order);
  session.Print([&](ResultWriter& out) { WriteTop(view, top, out); });
  return 0;
}

}  // namespace

Command TopCommand() {
  return {.name = "top",
          .answers = "Which functions are hot?",
          .description =
              "Ranks functions. self is time in the function itself; own adds the native code and "
              "garbage collection "
              "that it caused; total adds all that it called.",
          .options = {{"--by", "function|tier|file|package|category",
                       "What a row is; by default a function"},
                      {"--sort", "self|own|total", "Which time ranks the rows; by default self"}},
          .examples = {{"tickscope top --sort own", "Charge native code to its JavaScript caller"},
                       {"tickscope top --by package", "Which dependency costs most?"},
                       {"tickscope top v8.log --state gc --json",
                        "Only garbage collection, for a script"}},
          .run = RunTop};
}

}  // namespace tickscope::internal
