#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "model/ids.h"
#include "source/source_function.h"
#include "view/weight.h"

// The types of value that a result can hold. A value is the fact itself, neither formatted nor
// shortened: each writer decides how to show each type. A value refers to its strings and its
// function without owning them, so it is made in the call that writes it.

namespace tickscope::internal::cell {

// How a column is aligned, and how it is shortened if the table is too wide.
enum class Layout : uint8_t {
  kNumber,  // Right-aligned, never clipped.
  kFixed,   // Left-aligned, never clipped.
  kName,    // Left-aligned. It loses its end.
  kPath,    // Left-aligned. It loses its start.
};

// Text with a layout. A plain string is a value too, and has Layout::kFixed.
struct Text {
  std::string_view text;
  Layout layout = Layout::kName;
};

// A number whose thousands are separated in text. A plain integer, such as a line number, has no
// separators.
struct Count {
  uint64_t count = 0;
};

// A weight that text shows as a number of samples, if the profile measures time. Text shows a plain
// Weight as its amount. JSON gives both figures for either type.
struct Samples {
  std::optional<Weight> weight;  // Absent if the engine cannot tell.
};

// An amount that is the mean of several runs. Its JSON key gets the unit as a suffix.
struct Mean {
  double amount = 0;
};

// A time on the clock. JSON gives it in milliseconds.
struct Time {
  Micros micros = 0;
};

// One weight as a percentage of another.
struct Percent {
  Weight part;
  Weight whole;
  bool has_decimal = false;
  bool is_approximate = false;
};

// Text shows the function's name in the colour of its category. JSON gives the name under the
// column's key, and adds `file`, `line`, `column`, `kind`, `category` and `readable_name`.
struct Name {
  const SourceFunction& function;
};

// Where a function is defined.
struct Definition {
  const SourceFunction& function;
};

// A file, or a position in one. A line or column of 0 is left out.
struct Place {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
};

// An empty value is blank in text and null in JSON. Flags and fractions are only for JSON.
// Percentages, definitions and places are only for text.
using Value = std::variant<std::monostate, bool, double, uint64_t, std::string_view, Weight, Text,
                           Count, Samples, Mean, Time, Percent, Name, Definition, Place>;

// For facts that may be absent: these turn empty text and zero into the empty value.
inline Value OrNull(std::string_view text) { return text.empty() ? Value() : Value(text); }
inline Value OrNull(uint64_t number) { return number == 0 ? Value() : Value(number); }

}  // namespace tickscope::internal::cell
