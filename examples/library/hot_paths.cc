// Prints the hot call paths of a profile that arrives on standard input, or is named:
//   hot-paths [LOG [PATTERN]]
#include <tickscope/tickscope.h>

#include <array>
#include <cstdio>

namespace {

tickscope::Profile LoadFromStdin() {
  tickscope::ProfileLoader loader("stdin");
  std::array<char, 4096> buffer{};
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), stdin))
    loader.Feed({buffer.data(), size});
  return loader.Finish();
}

bool PrintNode(const tickscope::CallNode& node) {
  std::printf("%8.1f ms  %*s%s\n", static_cast<double>(node.total.time.count()) / 1000,
              static_cast<int>(2 * node.depth), "", node.function.name.c_str());
  return node.function.kind != tickscope::FunctionKind::kNative;
}

}  // namespace

int main(int argc, char** argv) try {
  const tickscope::Profile profile = argc > 1 ? tickscope::LoadProfile(argv[1]) : LoadFromStdin();
  for (const std::string& warning : profile.warnings())
    std::fprintf(stderr, "%s\n", warning.c_str());

  tickscope::Filter filter;
  filter.hide = {"^node:"};
  if (argc > 2) filter.focus = {argv[2]};
  const tickscope::View view(profile, filter);
  std::printf("%llu ticks\n", static_cast<unsigned long long>(view.total().ticks));

  tickscope::TreeOptions options;
  options.min_share = 0.05;
  view.WalkTree(PrintNode, options);
  return 0;
} catch (const tickscope::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
