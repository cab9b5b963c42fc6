#include "import/v8/rewrite.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/error.h"
#include "import/v8/compression/compress.h"
#include "import/v8/import.h"
#include "import/v8/records/code_record.h"
#include "import/v8/records/event_record.h"
#include "import/v8/replay/sampler_records.h"
#include "import/v8/scan/fields.h"
#include "model/build/timing.h"

namespace tickscope::internal {
namespace {

// What a first reading of the log found.
struct RewritePlan {
  struct Process {
    Micros interval = 0;
    std::set<int64_t> script_ids;
    std::map<size_t, Micros> edge_weights;  // By the index of the tick in the whole log.
  };
  NeededRecords needed;
  std::vector<Process> processes;
};

// A tick's weight depends on its neighbours, and the ticks at the ends of the range are about to
// lose theirs. Returns the weights of those ticks by index, to be written into the copy.
std::map<size_t, Micros> WeightsAtEdges(const Thread& thread, TimeRange range) {
  const std::vector<Sample>& ticks = thread.samples;
  const auto is_kept = [&](const Sample& tick) { return range.Contains(tick.time); };
  const size_t first = std::find_if(ticks.begin(), ticks.end(), is_kept) - ticks.begin();
  const size_t end = ticks.rend() - std::find_if(ticks.rbegin(), ticks.rend(), is_kept);
  const auto shares_with_previous = [&](size_t i) {
    return ShareTheirTime(ticks[i - 1], ticks[i], thread.interval);
  };
  std::map<size_t, Micros> weights;
  for (size_t i = first; i < end && (i == first || shares_with_previous(i)); ++i)
    weights[i] = ticks[i].amount;
  for (size_t i = end; i > first && i < ticks.size() && shares_with_previous(i); --i)
    weights[i - 1] = ticks[i - 1].amount;
  std::erase_if(weights, [](const auto& entry) { return entry.second == 0; });
  return weights;
}

RewritePlan::Process PlanProcess(const Profile& profile, TimeRange range) {
  const Thread& thread = profile.threads[ThreadId{0}];
  RewritePlan::Process process{.interval = thread.interval,
                               .edge_weights = WeightsAtEdges(thread, range)};
  const auto keep = [&](ScriptId script) {
    if (script != kNo<ScriptId>) process.script_ids.insert(profile.scripts[script].logged_id);
  };
  for (const Code& code : profile.code) {
    keep(code.script);
    for (const InlinedFunction& inlined : code.source.inlined) keep(inlined.script);
  }
  return process;
}

RewritePlan Plan(Input& input, const RewriteOptions& options, Notes& notes) {
  RewritePlan plan;
  const ImportOptions reading{.scan = options.scan,
                              .strict = options.strict,
                              .needed = &plan.needed,
                              .needed_range = options.range};
  ImportV8Log(input, reading, notes, [&](const Profile& profile) {
    if (!options.range.is_everything() && !profile.threads[ThreadId{0}].has_times) {
      throw Error(input.name() +
                  ": its ticks have no times, so --range cannot select any; leave --range out");
    }
    plan.processes.push_back(PlanProcess(profile, options.range));
  });
  std::sort(plan.needed.records.begin(), plan.needed.records.end());
  std::stable_sort(plan.needed.deaths.begin(), plan.needed.deaths.end(),
                   [](const auto& a, const auto& b) { return a.record < b.record; });
  return plan;
}

class LogCopier {
 public:
  LogCopier(const RewritePlan& plan, const RewriteOptions& options, Sink& out)
      : plan_(plan), options_(options), out_(out), next_death_(plan.needed.deaths.begin()) {
    if (options.compress) compressor_.emplace(out);
  }

  void Copy(Input& input) {
    ScanLog(input, options_.scan, [&](const Chunk& chunk, uint64_t first_line) {
      const Tick* tick = chunk.ticks.data();
      for (const Record& record : chunk.records) {
        if (options_.compress && !FitsOldEncoding(record, tick)) {
          throw Error(
              "{}:{}: --compress writes the encoding of V8 1.2 to 3.0, and this log is "
              "newer; use gzip or zstd",
              input.name(), first_line + record.line);
        }
        if (record.kind == RecordKind::kTick) {
          if (options_.range.Contains(tick++->time)) CopyTick(record);
          ++tick_index_;
        } else {
          CopyOther(record);
        }
        ++number_;
      }
    });
    if (compressor_) compressor_->Flush();
  }

 private:
  static bool FitsOldEncoding(const Record& record, const Tick* tick) {
    if (record.kind == RecordKind::kTick) return tick->layout <= TickLayout::kFunction;
    const auto code =
        record.kind == RecordKind::kCodeCreation ? ParseCodeRecord(record.fields()) : std::nullopt;
    return record.kind != RecordKind::kVersion && record.kind != RecordKind::kSampler &&
           (!code || (code->number_fields == 0 && !code->sfi_address));
  }

  bool is_partial() const { return !options_.range.is_everything(); }
  const RewritePlan::Process& process() const {
    return plan_.processes[std::min(process_, plan_.processes.size() - 1)];
  }

  void CopyTick(const Record& record) {
    if (is_partial() && !std::exchange(wrote_interval_, true))
      out_.Print("tickscope-interval,{}\n", process().interval);
    if (is_partial() && process().edge_weights.contains(tick_index_))
      out_.Print("tickscope-weight,{}\n", process().edge_weights.at(tick_index_));
    has_started_ = true;
    Write(record);
  }

  void CopyOther(const Record& record) {
    if (process_ < plan_.needed.joins.size() && plan_.needed.joins[process_] == number_) {
      ++process_;
      wrote_interval_ = false;
      tick_index_ = 0;
    }
    has_started_ |= record.kind == RecordKind::kVersion || record.kind == RecordKind::kCodeCreation;
    const bool keep = Keeps(record);
    for (; next_death_ != plan_.needed.deaths.end() && next_death_->record == number_;
         ++next_death_) {
      if (!keep) out_.Print("code-delete,0x{:x}\n", next_death_->address);
    }
    if (!keep) return;
    if (record.kind == RecordKind::kListing && !options_.keep_source)
      return Write({ListingWithoutOperands(record.text), 0, record.kind});
    Write({options_.keep_source ? record.text : WithoutSource(record), 0, record.kind});
  }

  // A script keeps its id and URL, which help to tell a function's name from its file.
  static std::string_view WithoutSource(const Record& record) {
    if (record.kind != RecordKind::kScriptSource && record.kind != RecordKind::kScript)
      return record.text;
    Fields fields(record.fields());
    if (!fields.NextIsInteger()) return record.text;
    fields.Text();
    fields.Text();
    return record.text.substr(0, record.text.size() - fields.rest().size());
  }

  bool Keeps(const Record& record) const {
    using enum RecordKind;
    if (IsEventRecord(record.kind)) {
      const auto event = ParseEventRecord(record);
      // Both ends of a timer are kept wherever they are, because it may enclose the range.
      const bool is_timer = record.kind == kTimerStart || record.kind == kTimerEnd;
      return event && (is_timer || !event->time || options_.range.Contains(*event->time));
    }
    switch (record.kind) {
      case kDamaged:
      case kCutShort:
        return false;
      case kCodeDisassemble:  // It lists the program's constants.
        return options_.keep_source && IsNeededCode();
      case kCodeCreation:
        return ParseCodeRecord(record.fields()) && IsNeededCode();
      case kCodeMove:
      case kCodeDelete:
      case kCodeSourceInfo:
      case kListing:
        return IsNeededCode();
      case kScriptDetails:  // An inline source map holds the source too.
        return (options_.keep_source || !Contains(record.text, "data:")) && IsNeededScript(record);
      case kScript:
      case kScriptSource:
        return IsNeededScript(record);
      case kWaiting:
        return options_.range.Contains(Fields(record.fields()).Time());
      case kWeight:  // Its tick may be dropped. A new range writes its own.
        return !is_partial();
      case kNew:
        return !is_partial() || record.fields().starts_with("CodeRange,");
      case kIgnored:
      case kUnfamiliar:  // Such a record might quote the program.
        return has_started_ && !is_partial() && options_.keep_source &&
               !(options_.compress && record.kind == kUnfamiliar);
      default:
        return true;
    }
  }

  bool IsNeededCode() const {
    return !is_partial() ||
           std::binary_search(plan_.needed.records.begin(), plan_.needed.records.end(), number_);
  }
  bool IsNeededScript(const Record& record) const {
    return !is_partial() || process().script_ids.contains(Fields(record.fields()).Integer());
  }

  void Write(const Record& record) {
    if (compressor_) return compressor_->Write(record);
    out_.Write(record.text);
    out_.Write('\n');
  }

  const RewritePlan& plan_;
  const RewriteOptions& options_;
  Sink& out_;
  std::optional<LogCompressor> compressor_;
  std::vector<NeededRecords::Death>::const_iterator next_death_;
  uint64_t number_ = 0;
  size_t process_ = 0;
  size_t tick_index_ = 0;  // In that process.
  bool has_started_ = false;
  bool wrote_interval_ = false;
};

}  // namespace

void RewriteLog(const std::function<std::unique_ptr<Input>()>& open, const RewriteOptions& options,
                Notes& notes, Sink& out) {
  const RewritePlan plan = Plan(*open(), options, notes);
  const std::unique_ptr<Input> input = open();
  LogCopier(plan, options, out).Copy(*input);
}

}  // namespace tickscope::internal
