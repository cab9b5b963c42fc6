#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <system_error>

#include "base/process_image.h"
#include "os/descriptor.h"

namespace tickscope::internal {

// What makes the kernel take a snapshot of a thread. Set one of the two.
struct PerfTrigger {
  // Each time that the thread has run for this long. The ring then also tells when it got and lost
  // a processor.
  int64_t interval_us = 0;
  // Each time that the thread reaches this instruction. A debug register of the processor watches
  // for it, so the thread's code is not changed.
  uint64_t breakpoint = 0;
};

struct PerfEvent {
  enum class Kind : uint8_t {
    kSample,
    kResumed,    // The thread got a processor.
    kSlept,      // It gave its processor up.
    kPreempted,  // It lost its processor, and is ready to go on.
    kLost,       // The ring was full, and events before this one are missing.
  };
  Kind kind = Kind::kSample;
  int64_t time_us = 0;      // On SteadyClockUs().
  ThreadSnapshot snapshot;  // For kSample.
};

// Snapshots of one thread from perf_event_open. The kernel copies registers and stack into a ring
// that this process reads later, so the thread is never stopped. If this process dies, the kernel
// just stops copying.
class PerfRing {
 public:
  // Sizes for threads with and without JavaScript. An ordinary user may lock 8 MiB in all.
  static size_t DeepRingBytes();
  static constexpr size_t kShallowRingBytes = size_t{512} << 10;

  // A ring holds at least 32 snapshots, so its size decides how much of the stack each has. If the
  // user may not lock `wanted_bytes`, which is a power of two, the ring is smaller. Returns null,
  // and sets `error`, on failure.
  static std::unique_ptr<PerfRing> Open(int64_t thread_id, PerfTrigger trigger, size_t wanted_bytes,
                                        std::error_code& error);

  PerfRing(const PerfRing&) = delete;
  PerfRing& operator=(const PerfRing&) = delete;
  ~PerfRing();

  // Whether a thread is also sampled while it runs in the kernel. That takes root's rights.
  bool sees_kernel() const { return sees_kernel_; }

  size_t bytes() const { return ring_bytes_; }
  bool HasNews() const;

  // Visits and removes the events that are in the ring now. A snapshot is valid during its visit.
  void Drain(const std::function<void(const PerfEvent&)>& visit);

 private:
  PerfRing(Descriptor event, char* mapping, size_t ring_bytes, bool sees_kernel)
      : event_(std::move(event)),
        mapping_(mapping),
        ring_bytes_(ring_bytes),
        sees_kernel_(sees_kernel) {}

  Descriptor event_;
  char* mapping_;  // A page for the kernel's counters, then the ring.
  size_t ring_bytes_;
  bool sees_kernel_;
  std::string joined_;  // A record that wraps around the ring's end, in one piece.
};

}  // namespace tickscope::internal
