#include "os/inspect/perf_ring.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ctime>

#include "os/last_error.h"

namespace tickscope::internal {
namespace {

constexpr size_t kSmallestRingBytes = size_t{128} << 10;

// The kernel's bits for the registers of x86-64, and the DWARF number of each in the kernel's
// order.
constexpr uint64_t kRegisterBits = 0xff01ff;
constexpr std::array<uint8_t, kRegisterCount> kRegisterOrder = {0, 3, 2,  1,  4,  5,  6,  7, 16,
                                                                8, 9, 10, 11, 12, 13, 14, 15};

size_t PageBytes() { return sysconf(_SC_PAGESIZE); }

Descriptor OpenEvent(int64_t thread_id, PerfTrigger trigger, size_t ring_bytes, bool sees_kernel) {
  constexpr size_t kMostStackBytes = 64'000;  // A whole record must fit in 16 bits.
  perf_event_attr event{};
  event.size = sizeof event;
  if (trigger.breakpoint != 0) {
    event.type = PERF_TYPE_BREAKPOINT;
    event.bp_type = HW_BREAKPOINT_X;
    event.bp_addr = trigger.breakpoint;
    event.bp_len = sizeof(uint64_t);
    event.sample_period = 1;
  } else {
    event.type = PERF_TYPE_SOFTWARE;
    event.config = PERF_COUNT_SW_CPU_CLOCK;
    event.sample_period = trigger.interval_us * 1000;
    event.context_switch = 1;
  }
  event.exclude_kernel = sees_kernel ? 0 : 1;
  event.exclude_hv = 1;
  event.sample_id_all = 1;
  event.use_clockid = 1;
  event.clockid = CLOCK_MONOTONIC;
  event.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  event.sample_regs_user = kRegisterBits;
  event.sample_stack_user = std::min(ring_bytes / 32, kMostStackBytes);
  return Descriptor(static_cast<int>(syscall(
      SYS_perf_event_open, &event, static_cast<pid_t>(thread_id), -1, -1, PERF_FLAG_FD_CLOEXEC)));
}

uint64_t WordAt(std::string_view record, size_t index) {
  uint64_t word = 0;
  if ((index + 1) * sizeof word <= record.size())
    std::memcpy(&word, record.data() + index * sizeof word, sizeof word);
  return word;
}

// A sample's words are: header, time, register ABI, the registers, the room for the stack, the
// stack, and how much of that room was used.
std::optional<ThreadSnapshot> SnapshotIn(std::string_view record) {
  constexpr size_t kFirstRegister = 3;
  constexpr size_t kStackOffset = (kFirstRegister + kRegisterCount + 1) * sizeof(uint64_t);
  if (WordAt(record, 2) != PERF_SAMPLE_REGS_ABI_64 || record.size() < kStackOffset)
    return std::nullopt;
  ThreadSnapshot snapshot;
  for (size_t i = 0; i < kRegisterCount; ++i)
    snapshot.registers[kRegisterOrder[i]] = WordAt(record, kFirstRegister + i);
  snapshot.stack =
      record.substr(kStackOffset, WordAt(record, record.size() / sizeof(uint64_t) - 1));
  return snapshot;
}

std::optional<PerfEvent> ParseRecord(const perf_event_header& header, std::string_view record) {
  using enum PerfEvent::Kind;
  const auto time_at = [&](size_t index) {
    return static_cast<int64_t>(WordAt(record, index) / 1000);
  };
  if (header.type == PERF_RECORD_LOST) return PerfEvent{kLost, time_at(3)};
  if (header.type == PERF_RECORD_SWITCH) {
    if ((header.misc & PERF_RECORD_MISC_SWITCH_OUT) == 0) return PerfEvent{kResumed, time_at(1)};
    return PerfEvent{(header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 ? kPreempted : kSlept,
                     time_at(1)};
  }
  const auto snapshot = header.type == PERF_RECORD_SAMPLE ? SnapshotIn(record) : std::nullopt;
  if (!snapshot) return std::nullopt;
  return PerfEvent{kSample, time_at(1), *snapshot};
}

perf_event_mmap_page& CountersAt(char* mapping) {
  return *reinterpret_cast<perf_event_mmap_page*>(mapping);
}

}  // namespace

std::unique_ptr<PerfRing> PerfRing::Open(int64_t thread_id, PerfTrigger trigger,
                                         size_t wanted_bytes, std::error_code& error) {
  bool sees_kernel = trigger.breakpoint == 0;
  for (size_t bytes = wanted_bytes; bytes >= kSmallestRingBytes;) {
    Descriptor event = OpenEvent(thread_id, trigger, bytes, sees_kernel);
    error = LastError();
    if (!event && std::exchange(sees_kernel, false)) continue;
    if (!event) break;
    void* mapping =
        mmap(nullptr, PageBytes() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, event.number(), 0);
    if (mapping != MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
      error = {};
      return std::unique_ptr<PerfRing>(
          new PerfRing(std::move(event), static_cast<char*>(mapping), bytes, sees_kernel));
    }
    error = std::make_error_code(std::errc::not_enough_memory);
    bytes /= 2;
  }
  return nullptr;
}

size_t PerfRing::DeepRingBytes() { return size_t{geteuid() == 0 ? 4U : 2U} << 20; }

PerfRing::~PerfRing() { munmap(mapping_, PageBytes() + ring_bytes_); }

bool PerfRing::HasNews() const {
  const perf_event_mmap_page& counters = CountersAt(mapping_);
  return __atomic_load_n(&counters.data_head, __ATOMIC_ACQUIRE) != counters.data_tail;
}

void PerfRing::Drain(const std::function<void(const PerfEvent&)>& visit) {
  perf_event_mmap_page& counters = CountersAt(mapping_);
  const std::string_view ring(mapping_ + PageBytes(), ring_bytes_);
  const uint64_t head = __atomic_load_n(&counters.data_head, __ATOMIC_ACQUIRE);
  for (uint64_t tail = counters.data_tail; tail < head;) {
    const size_t offset = tail % ring_bytes_;
    perf_event_header header{};
    std::memcpy(&header, ring.data() + offset, sizeof header);
    std::string_view record = ring.substr(offset, header.size);
    if (record.size() < header.size)
      record = joined_.assign(record).append(ring.substr(0, header.size - record.size()));
    if (const std::optional<PerfEvent> event = ParseRecord(header, record)) visit(*event);
    tail += std::max<size_t>(header.size, sizeof header);
    __atomic_store_n(&counters.data_tail, tail, __ATOMIC_RELEASE);
  }
}

}  // namespace tickscope::internal
