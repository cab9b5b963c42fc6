#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tickscope::internal {

enum class Unit : uint8_t { kMicros, kBytes, kCount };

// What a profile's samples measure. Only a profile of time can say when things happened, so the
// threads of any other have no times, gaps or events.
struct Measure {
  std::string name = "time";  // Or the input's own word, such as pprof's "inuse_space".
  Unit unit = Unit::kMicros;

  bool is_time() const { return unit == Unit::kMicros; }
  bool operator==(const Measure&) const = default;
};

// A quantity in the unit of a measure.
using Amount = int64_t;

// What the user asks to have summed, of an input that may offer several measures.
enum class MeasureChoice : uint8_t { kTime, kAllocated, kLive, kDefault };
inline constexpr std::array<std::string_view, 3> kMeasureChoiceNames = {"time", "allocated",
                                                                        "live"};

constexpr bool IsMemory(MeasureChoice choice) {
  return choice == MeasureChoice::kAllocated || choice == MeasureChoice::kLive;
}

// Whether a measure of this name, in bytes, is the chosen one. The other names are pprof's and
// V8's.
constexpr bool NamesMemory(std::string_view name, MeasureChoice choice) {
  if (choice == MeasureChoice::kAllocated) return name == "allocated" || name == "alloc_space";
  return choice == MeasureChoice::kLive &&
         (name == "live" || name == "inuse_space" || name == "space");
}

}  // namespace tickscope::internal
