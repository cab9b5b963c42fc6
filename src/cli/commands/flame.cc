
#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/picture_options.h"
#include "cli/session.h"
#include "os/terminal.h"
#include "present/pictures/flames.h"
#include "present/results/results.h"

namespace tickscope::internal {
namespace {

void RequireFlameOutput(const Arguments& arguments) {
  if (!arguments.Has("--output") && NamesTerminal("-"))
    throw UsageError("a flame graph is an SVG file; name one with -o flame.svg");
  if (const std::string ending = OutputEnding(arguments); !ending.empty() && ending != ".svg")
    RejectValue("--output", *arguments.Value("--output"), "a name that ends in .svg");
}

int RunFlame(Session& session) {
  const Arguments& arguments = session.arguments();
  const int width = PixelsFrom(arguments, "--width", 600, kDefaultPictureWidth);
  if (!session.wants_json()) RequireFlameOutput(arguments);
  const CallTreeOptions options{.bottom_up = arguments.Has("--bottom-up"),
                                .min_share = LeastFlameShare(width),
                                .max_children = session.Limit(0)};
  const View view = session.LoadView(Detail::kFunction);
  const CallTree tree = BuildCallTree(view, options);
  if (session.wants_json()) {
    session.Print([&](ResultWriter& out) { WriteTree(view, tree, out); });
  } else {
    WriteFlameGraph(
        FlameGraphOf(view, tree, options.bottom_up, session.output_style().working_folder), width,
        session.output());
  }
  return 0;
}

}  // namespace

Command FlameCommand() {
  return {
      .name = "flame",
      .answers = "The call tree as a flame graph",
      .description =
          "Draws an SVG flame graph, coloured by category. In a browser it has zoom, search and "
          "tooltips. With --json, gives the tree that it would draw, as `tree` does.",
      .options = {{"--bottom-up", "", "Start at the running functions and draw their callers"},
                  {"--width", "PIXELS", "By default 1600; a wider picture keeps thinner boxes"},
                  {"--limit", "N", "Children to draw for each box; by default all"}},
      .examples = {{"tickscope flame -o flame.svg", "Then open it in a browser"},
                   {"tickscope flame --range 7.2s,9.2s --hide '^node:' -o stall.svg",
                    "Two seconds, without Node's own frames"}},
      .run = RunFlame};
}

}  // namespace tickscope::internal
