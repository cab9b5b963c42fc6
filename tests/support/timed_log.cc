#include "support/timed_log.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text/strings.h"

namespace tickscope::internal {

TimedLog::TimedLog(std::string_view version)
    : text_(fmt::format("v8-version,{}\nprofiler,begin,1000\ncurrent-time,0\n", version)) {}

uint64_t TimedLog::AddressOf(std::string_view name) {
  const auto [at, is_new] = addresses_.emplace(name, 0x1000 * (addresses_.size() + 1));
  if (is_new) {
    const std::string place =
        Contains(name, " ") ? "" : fmt::format(" /app/a.js:{}:1", addresses_.size() + 1);
    Add(fmt::format("code-creation,JS,9,{},0x{:x},256,{}{},0x9{:08x},~", now_us_, at->second, name,
                    place, at->second));
  }
  return at->second + 8;
}

TimedLog& TimedLog::Run(std::string_view stack, int ms, int state) {
  const std::vector<std::string_view> names = Split(stack, ';');
  const uint64_t pc = names.empty() ? 0x10 : AddressOf(names.back());
  std::string callers;
  for (size_t i = 0; i + 1 < names.size(); ++i)
    callers.insert(0, fmt::format(",0x{:x}", AddressOf(names[i])));
  for (int i = 0; i < ms; ++i)
    Add(fmt::format("tick,0x{:x},{},0,0x0,{}{}", pc, now_us_ += 1000, state, callers));
  return *this;
}

TimedLog& TimedLog::Silence(double ms) {
  now_us_ += std::llround(ms * 1000);
  return *this;
}

TimedLog& TimedLog::StartTimer(std::string_view name) {
  return Add(fmt::format("timer-event-start,{},{}", name, now_us_));
}

TimedLog& TimedLog::EndTimer(std::string_view name) {
  return Add(fmt::format("timer-event-end,{},{}", name, now_us_));
}

TimedLog& TimedLog::Add(std::string_view record) {
  text_.append(record) += '\n';
  return *this;
}

}  // namespace tickscope::internal
