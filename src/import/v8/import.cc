#include "import/v8/import.h"

#include <algorithm>
#include <array>
#include <memory>

#include "base/error.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "import/v8/replay/process_replay.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void RefuseForeignInput(const Input& input) {
  throw Error(
      "{}: not a V8 log or another profile that this command reads; record one with "
      "`node --prof app.js`",
      input.name());
}

// Spares the user a long search through a large file that is plainly something else.
bool LooksBinary(std::string_view head) {
  return std::count(head.begin(), head.end(), '\0') > 2 && !Contains(head, "tick,0x") &&
         !Contains(head, "code-creation,") && !Contains(head, "v8-version,") &&
         !Contains(head, "shared-library,");
}

// `cost` is what the records up to `line` count for. See MaxLogCost().
void RefuseTooManyRecords(const Input& input, uint64_t cost, uint64_t line) {
  const uint64_t stored = input.stored_bytes_read();  // 0 for an input in memory.
  if (stored == 0 || cost <= MaxLogCost(stored)) return;
  throw Error(
      "{}:{}: {} bytes expand to more records than the limit allows; if you "
      "trust it, decompress it first",
      input.name(), line, stored);
}

// `callers` holds the frames of earlier ticks, of which this one keeps those that it shares.
std::span<const uint64_t> CallersOf(const Tick& tick, const uint64_t* new_frames,
                                    std::vector<uint64_t>& callers, const Input& input,
                                    uint64_t line) {
  const size_t depth = size_t{tick.shared_frames} + tick.new_frames;
  if (depth > kMaxStackDepth) {
    throw Error("{}:{}: a stack is deeper than {} frames, the limit; remove the line", input.name(),
                line, kMaxStackDepth);
  }
  if (callers.size() < depth) callers.resize(depth);
  std::copy_n(new_frames, tick.new_frames, callers.begin() + tick.shared_frames);
  return {callers.data(), depth};
}

}  // namespace

void ImportV8Log(Input& input, const ImportOptions& options, Notes& notes,
                 const std::function<void(Profile)>& deliver) {
  if (LooksBinary(input.Peek(4096))) RefuseForeignInput(input);
  constexpr size_t kMostBatchesBehind = 16;
  SerialQueue follow_ups(options.scan.jobs > 1 ? kMostBatchesBehind : 0);
  auto process = std::make_unique<ProcessReplay>(input.name(), options, follow_ups);
  process->ExpectBytes(options.expected_bytes);
  uint64_t delivered = 0;
  std::vector<uint64_t> callers;
  uint64_t record_count = 0;
  uint64_t cost = 0;
  const auto start_another_process = [&](uint64_t line) {
    notes.Add("joined-logs", "another log is joined on here; it is read as a separate process",
              {input.name(), line});
    if (options.needed != nullptr) options.needed->joins.push_back(record_count);
    deliver(std::move(*process).Finish(notes));
    ++delivered;
    process = std::make_unique<ProcessReplay>(input.name(), options, follow_ups);
  };
  std::array<PreparedChunk, kMostChunkSlots> by_slot;
  const auto prepare = [&](const Chunk& chunk) { by_slot[chunk.slot].Prepare(chunk); };
  const auto replay = [&](const Chunk& chunk, uint64_t first_line) {
    PreparedChunk& prepared = by_slot[chunk.slot];
    size_t tick_index = 0;
    size_t first_caller = 0;
    for (const Record& record : chunk.records) {
      const uint64_t line = first_line + record.line;
      if (record.kind == RecordKind::kTick) {
        const Tick& tick = chunk.ticks[tick_index];
        process->ApplyTick(
            record, tick,
            CallersOf(tick, chunk.addresses.data() + first_caller, callers, input, line),
            prepared.frames().Of(chunk, tick_index++, first_caller, delivered), line);
        first_caller += tick.new_frames;
        ++cost;
      } else {
        if (process->IsStartOfAnotherLog(record)) start_another_process(line);
        process->Apply(record, prepared, line, record_count);
        cost += CostOfOtherRecord(record.text.size());
      }
      ++record_count;
    }
    prepared.frames().Follow(process->cache(), delivered);
    RefuseTooManyRecords(input, cost, first_line + chunk.line_count - 1);
    if (options.on_progress) options.on_progress();
  };
  ScanOptions scan = options.scan;
  scan.keeps_scripts = options.keep_source;
  ScanLog(input, scan, replay, {prepare, &follow_ups});
  if (process->has_started()) return deliver(std::move(*process).Finish(notes));
  if (delivered == 0) RefuseForeignInput(input);
}

}  // namespace tickscope::internal
