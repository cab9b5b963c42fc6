#include "import/v8/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "import/v8/replay/process_replay.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void RefuseForeignInput(const Input& input) {
  throw Error(
      fmt::format("{}: not a V8 log or another profile that this command reads; record one with "
                  "`node --prof app.js`",
                  input.name()));
}

// Spares the user a long search through a large file that is plainly something else.
bool LooksBinary(std::string_view head) {
  return std::count(head.begin(), head.end(), '\0') > 2 && !Contains(head, "tick,0x") &&
         !Contains(head, "code-creation,") && !Contains(head, "v8-version,") &&
         !Contains(head, "shared-library,");
}

class LogImporter {
 public:
  LogImporter(const Input& input, const ImportOptions& options, Notes& notes,
              const std::function<void(Profile)>& deliver)
      : input_(input), options_(options), notes_(notes), deliver_(deliver) {}

  void Replay(const Chunk& chunk, uint64_t first_line) {
    const Tick* tick = chunk.ticks.data();
    const uint64_t* addresses = chunk.addresses.data();
    for (const Record& record : chunk.records) {
      const uint64_t line = first_line + record.line;
      if (record.kind == RecordKind::kTick) {
        if (tick != &chunk.ticks.back())
          process_->PrefetchTick(tick[1], addresses + tick->new_frames);
        process_->ApplyTick(record, *tick, CallersOf(*tick, addresses, line), line);
        addresses += tick++->new_frames;
        ++cost_;
      } else {
        if (process_->IsStartOfAnotherLog(record)) StartAnotherProcess(line);
        process_->Apply(record, line, record_count_);
        cost_ += CostOfOtherRecord(record.text.size());
      }
      ++record_count_;
    }
    RefuseTooManyRecords(first_line + chunk.line_count - 1);
    if (options_.on_progress) options_.on_progress();
  }

  void Finish() {
    if (process_->has_started()) {
      deliver_(std::move(*process_).Finish(notes_));
    } else if (!has_delivered_) {
      RefuseForeignInput(input_);
    }
    has_delivered_ = true;
  }

 private:
  void RefuseTooManyRecords(uint64_t line) const {
    const uint64_t stored = input_.stored_bytes_read();  // 0 for an input in memory.
    if (stored == 0 || cost_ <= MaxLogCost(stored)) return;
    throw Error(
        fmt::format("{}:{}: {} bytes expand to more records than the limit allows; if you "
                    "trust it, decompress it first",
                    input_.name(), line, stored));
  }

  std::span<const uint64_t> CallersOf(const Tick& tick, const uint64_t* new_frames, uint64_t line) {
    const size_t depth = size_t{tick.shared_frames} + tick.new_frames;
    if (depth > kMaxStackDepth) {
      throw Error(fmt::format("{}:{}: a stack is deeper than {} frames, the limit; remove the line",
                              input_.name(), line, kMaxStackDepth));
    }
    if (callers_.size() < depth) callers_.resize(depth);
    std::copy_n(new_frames, tick.new_frames, callers_.begin() + tick.shared_frames);
    return {callers_.data(), depth};
  }

  void StartAnotherProcess(uint64_t line) {
    notes_.Add("joined-logs", "another log is joined on here; it is read as a separate process",
               {input_.name(), line});
    if (options_.needed != nullptr) options_.needed->joins.push_back(record_count_);
    Finish();
    process_ = std::make_unique<ProcessReplay>(input_.name(), options_);
  }

  const Input& input_;
  const ImportOptions& options_;
  Notes& notes_;
  const std::function<void(Profile)>& deliver_;
  std::unique_ptr<ProcessReplay> process_ =
      std::make_unique<ProcessReplay>(input_.name(), options_);
  std::vector<uint64_t> callers_;
  uint64_t record_count_ = 0;
  // What the records so far count for. See MaxLogCost().
  uint64_t cost_ = 0;
  bool has_delivered_ = false;
};

}  // namespace

void ImportV8Log(Input& input, const ImportOptions& options, Notes& notes,
                 const std::function<void(Profile)>& deliver) {
  if (LooksBinary(input.Peek(4096))) RefuseForeignInput(input);
  LogImporter importer(input, options, notes, deliver);
  ScanLog(input, options.scan,
          [&](const Chunk& chunk, uint64_t first_line) { importer.Replay(chunk, first_line); });
  importer.Finish();
}

}  // namespace tickscope::internal
