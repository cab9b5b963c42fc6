#include "probe/event_loop.h"

#include <algorithm>
#include <array>
#include <vector>

namespace tickscope::internal {
namespace {

// The start of a uv_loop_t, and of the uv_handle_t that its list links. libuv's ABI fixes both.
struct LoopHead {
  uint64_t data, active_handles, first_handle, last_handle, active_requests, metrics;
};
struct HandleHead {
  uint64_t data, loop, type, close_callback, next, previous;
};
constexpr uint64_t kListInLoop = 16, kLinkInHandle = 32;

// libuv's uv__loop_internal_fields_t.
struct Metrics {
  uint32_t flags, padding;
  uint64_t turns, events, events_waiting;
  std::array<uint64_t, 13> reserved;
  uint64_t waiting_since;
};

// A loop is known by its list of handles, the first of which points back to it in two ways.
std::optional<uint64_t> MetricsOfLoop(const ProcessImage& process, uint64_t address) {
  const std::optional<LoopHead> loop = process.Load<LoopHead>(address);
  const auto handle =
      loop ? process.Load<HandleHead>(loop->first_handle - kLinkInHandle) : std::nullopt;
  if (!handle || handle->loop != address || handle->previous != address + kListInLoop)
    return std::nullopt;
  return loop->metrics;
}

}  // namespace

std::optional<EventLoop> EventLoop::Find(const ProcessImage& process, uint64_t stack_pointer,
                                         uint64_t stack_end, bool is_worker) {
  constexpr uint64_t kMostBytes = 256 << 10, kLowestAddress = 1 << 16;
  if (stack_end <= stack_pointer) return std::nullopt;
  std::vector<uint64_t> words(std::min(kMostBytes, stack_end - stack_pointer) / 8);
  process.Read(stack_end - 8 * words.size(), words.data(), 8 * words.size());
  // The thread's own loop is the outermost. A call such as spawnSync() runs another inside it.
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    const bool is_in_stack = *word >= stack_pointer && *word < stack_end;
    if (*word % 8 != 0 || *word < kLowestAddress || *word >> 47 != 0 || is_in_stack != is_worker)
      continue;
    const std::optional<uint64_t> metrics = MetricsOfLoop(process, *word);
    if (metrics && EventLoop(*metrics).Read(process)) return EventLoop(*metrics);
  }
  return std::nullopt;
}

std::optional<EventLoop::Reading> EventLoop::Read(const ProcessImage& process) const {
  constexpr uint32_t kMeasuresIdleTime = 1;  // Node asks for that on the loops that run scripts.
  const std::optional<Metrics> metrics = process.Load<Metrics>(metrics_);
  if (!metrics || (metrics->flags & kMeasuresIdleTime) == 0 ||
      metrics->reserved != decltype(metrics->reserved){})
    return std::nullopt;
  return Reading{metrics->turns, metrics->waiting_since != 0};
}

}  // namespace tickscope::internal
