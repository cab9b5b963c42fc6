#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source/category.h"

namespace tickscope::internal {

// The colours and emphases of text in a terminal.
enum class Ink : uint8_t { kPlain, kBold, kDim, kApp, kDependency, kWarning };

// A piece of text in one ink.
struct Phrase {
  std::string text;
  Ink ink = Ink::kPlain;
};

// How text for people is laid out.
struct TextStyle {
  // The width of a format that shortens nothing.
  static constexpr size_t kUnlimited = size_t{1} << 24;

  bool color = false;
  size_t width = 100;
  std::string working_folder;  // Paths below it are shown relative to it.

  // Wraps `text`, which must already be printable, in the escape codes of `ink` if colour is on.
  std::string Paint(std::string_view text, Ink ink) const;
};

// The ink for a function's name. The app's code and its dependencies are coloured, because those
// are what the user can change.
Ink InkOf(Category category);

}  // namespace tickscope::internal
