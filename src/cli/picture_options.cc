#include "cli/picture_options.h"

#include <fmt/core.h>

#include "base/text/strings.h"

namespace tickscope::internal {

int PixelsFrom(const Arguments& arguments, std::string_view option, int least, int fallback) {
  constexpr uint64_t kMostPixels = 32'000;
  const uint64_t pixels = arguments.Count(option).value_or(fallback);
  if (pixels < static_cast<uint64_t>(least) || pixels > kMostPixels)
    RejectValue(option, *arguments.Value(option),
                fmt::format("a number of pixels from {} to {}", least, kMostPixels));
  return static_cast<int>(pixels);
}

std::string OutputEnding(const Arguments& arguments) {
  std::string name(BaseName(arguments.Value("--output").value_or("")));
  name.erase(0, name.rfind('.'));
  for (char& c : name) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return name;
}

}  // namespace tickscope::internal
