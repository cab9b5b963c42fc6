#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace tickscope::internal {

// Writes a log in which times matter. The clock starts at 0.
class TimedLog {
 public:
  static constexpr std::string_view kNode12 = "7,8,279,23,-node.57,0";
  static constexpr std::string_view kNode24 = "13,6,233,17,-node.49,0";
  static constexpr std::string_view kNode26 = "14,6,202,1,-node.1,0";
  enum State {
    kJs = 0,
    kGc = 1,
    kExternal = 6,
    kAtomicsWait = 7,
    kIdle = 8,
    kLogging = 9
  };  // As in the last two.

  explicit TimedLog(std::string_view version = kNode24);

  // One tick a millisecond. `stack` is names joined by ";", outermost first. A name is a function
  // of /app/a.js unless it is followed by a space and a place; "" is an address in no known code.
  TimedLog& Run(std::string_view stack, int ms, int state = kJs);
  // Time with no tick; and the same, ended by an idle tick.
  TimedLog& Silence(double ms);
  TimedLog& Wait(int ms) { return Silence(ms - 1).Run("", 1, kIdle); }
  TimedLog& StartTimer(std::string_view name);
  TimedLog& EndTimer(std::string_view name);
  TimedLog& Add(std::string_view record);

  const std::string& text() const { return text_; }

 private:
  uint64_t AddressOf(std::string_view name);

  std::string text_;
  int64_t now_us_ = 0;
  std::map<std::string, uint64_t, std::less<>> addresses_;
};

}  // namespace tickscope::internal
