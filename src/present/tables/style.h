#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source/category.h"

namespace tickscope::internal {

enum class Ink : uint8_t { kPlain, kBold, kDim, kApp, kDependency, kWarning };

// How text for people is laid out.
struct TextStyle {
  bool color = false;
  size_t width = 100;
  std::string working_folder;  // Paths below it are shown relative to it.

  // `text` must already be printable.
  std::string Paint(std::string_view text, Ink ink) const;
};

// The app's own code stands out; what the user cannot change recedes.
Ink InkOf(Category category);

}  // namespace tickscope::internal
