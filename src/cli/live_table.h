#pragma once

#include <map>
#include <string>
#include <tuple>

#include "model/profile.h"

namespace tickscope::internal {

// The table of the hottest functions that `attach --live` redraws on standard error, which must be
// a terminal. It leaves nothing on the screen.
class LiveTable {
 public:
  LiveTable();
  LiveTable(const LiveTable&) = delete;
  LiveTable& operator=(const LiveTable&) = delete;
  ~LiveTable() { Erase(); }

  // Charges a tick to its innermost script function, or else to its innermost function.
  void Add(const Profile& profile, StackId stack);

  // Draws the table if that is due. Each of the ticks stood for `interval`.
  void Refresh(Micros interval);

  // Call before anything else is written to the terminal.
  void Erase();

 private:
  using Key = std::tuple<std::string, std::string, uint32_t, FunctionKind>;  // Name, file and line.
  struct Ticks {
    uint64_t fresh = 0;  // Since the last drawing.
    double rate = 0;     // Of the last few seconds, as a share of one processor.
    uint64_t all = 0;
  };

  std::string Text(Micros now, Micros interval);

  Micros started_;
  Micros drawn_;
  bool has_rates_ = false;
  size_t lines_on_screen_ = 0;
  std::map<Key, Ticks> rows_;
};

}  // namespace tickscope::internal
