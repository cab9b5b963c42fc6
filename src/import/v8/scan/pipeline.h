#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "base/io/input.h"
#include "base/serial_queue.h"
#include "import/v8/scan/chunk.h"

// Runs the scanner over a whole log, in parallel.

namespace tickscope::internal {

struct ScanOptions {
  unsigned jobs = 1;                // Threads in all, the caller's included.
  size_t chunk_bytes = 256 * 1024;  // Small enough to stay in a core's cache from read to scan.
  bool keeps_scripts = true;        // See ChunkReader.
};

// Chunk::slot is less than this.
inline constexpr size_t kMostChunkSlots = 16;

// More work for the threads that scan.
struct ScanHelpers {
  // Called for each chunk after its scan, for several at once. For one slot, the calls of this and
  // of `consume` take turns, so the two may share what they keep for that slot.
  std::function<void(const Chunk&)> prepare;
  SerialQueue* follow_ups = nullptr;  // Some of its tasks may be left at the end.
};

// Reads and scans `input` on several threads, and gives each chunk to `consume` in order, on the
// calling thread, with the number of its first line. Only a few chunks exist at a time. An input
// of one chunk starts no thread. Logs written with --compress-log are expanded on the way.
void ScanLog(Input& input, const ScanOptions& options,
             const std::function<void(const Chunk&, uint64_t first_line)>& consume,
             const ScanHelpers& helpers = {});

}  // namespace tickscope::internal
