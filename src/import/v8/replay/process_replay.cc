#include "import/v8/replay/process_replay.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/turns.h"
#include "import/v8/code/describe_code.h"
#include "import/v8/log_name.h"
#include "import/v8/records/event_record.h"
#include "import/v8/records/library_record.h"
#include "import/v8/scan/fields.h"

namespace tickscope::internal {
namespace {

std::string RuntimeName(const Dialect& dialect, const std::vector<LoadedModule>& modules) {
  if (dialect.is_node()) return "node";
  if (dialect.embedder.starts_with("-rusty")) return "deno";
  if (dialect.embedder.starts_with("-electron")) return "electron";
  const bool first_is_program = !modules.empty() && !Contains(modules[0].path, ".so");
  return first_is_program ? std::string(BaseName(modules[0].path)) : "";
}

}  // namespace

ProcessReplay::ProcessReplay(const std::string& file, const ImportOptions& options,
                             SerialQueue& follow_ups)
    : file_(file),
      options_(options),
      health_(file, options),
      code_(dialect_, stacks_.cache(), options.needed != nullptr),
      scripts_(builder_, dialect_, options),
      thread_({builder_, dialect_, code_, stacks_, oldest_, health_, follow_ups,
               options.tick_addresses},
              file, options.needed_range) {}

bool ProcessReplay::IsStartOfAnotherLog(const Record& record) const {
  if (record.kind == RecordKind::kVersion || record.kind == RecordKind::kSampler)
    return has_started_;
  return has_ended_ && !dialect_.version &&
         (record.kind == RecordKind::kSharedLibrary || record.kind == RecordKind::kProfiler);
}

void ProcessReplay::Apply(const Record& record, PreparedChunk& prepared, uint64_t line,
                          uint64_t number) {
  code_.BeginRecord(number);
  // What comes before the log's start is a shell prompt, or the half line that a tail starts with.
  if (Dispatch(record, prepared, line) || !has_started_) return;
  health_.Observe(Symptom::kDamagedLine, line);
  const std::string_view rest = record.text.substr(1);
  if (Contains(rest, "code-creation,") || Contains(rest, "tick,0x"))
    health_.Observe(Symptom::kSplicedLine, line);
}

bool ProcessReplay::Dispatch(const Record& record, PreparedChunk& prepared, uint64_t line) {
  using enum RecordKind;
  if (record.kind == kCodeCreation) return ApplyCreation(prepared.NextCreation(), line);
  if (record.kind == kCodeSourceInfo) return ApplySourceInfo(prepared.NextSource());
  if (record.kind == kIgnored) return true;
  if (IsEventRecord(record.kind)) return thread_.AddEvent(record);
  std::string_view fields = record.fields();
  switch (record.kind) {
    case kCodeMove:
    case kCodeDelete:
    case kSfiMove:
      return ApplyMove(record, line);
    case kCodeDisassemble:
      return ApplyDisassembly(fields);
    case kFunctionCreation:
    case kFunctionMove:
    case kFunctionDelete:
      return oldest_.ApplyToClosure(record);
    case kCodeAllocate:
    case kRegionBegin:
    case kRegionEnd:
      return oldest_.ApplyToRegion(record);
    case kScript:  // From 6.9 this is an event, whose first field is a word.
      return !Fields(fields).NextIsInteger() || scripts_.AddSource(fields);
    case kScriptSource:
      return scripts_.AddSource(fields);
    case kScriptDetails:
      return scripts_.AddDetails(fields);
    case kSharedLibrary:
      return ApplyLibrary(fields);
    case kVersion:
      return ApplyVersion(fields);
    case kProfiler:
      return ApplyProfiler(fields, line);
    case kNew:
      if (ConsumePrefix(fields, "CodeRange,")) code_.SetCodeRange(Fields(fields).Address());
      return true;
    case kInterval:
      if (const auto interval = ParseInteger(fields)) thread_.SetIntervalOfWhole(*interval);
      return true;
    case kWeight:
      if (const auto weight = ParseInteger(fields)) thread_.builder().SetWeightOfNextTick(*weight);
      return true;
    case kSampler:
      return sampler_.ApplyHeader(fields, line);
    case kListing:
      return sampler_.ApplyListing(fields);
    case kLost:
      return sampler_.ApplyLost(fields);
    case kWaiting:
      return sampler_.ApplyWaiting(fields, thread_.builder());
    case kUnfamiliar:
      if (has_started_)
        health_.Observe(Symptom::kUnfamiliar, line, fmt::format("record \"{}\"", record.name()));
      return true;
    case kCutShort:
      if (has_started_ && record.text != "profiler,end" && record.text != "profiler,\"end\"")
        health_.Observe(Symptom::kCutLine, line);
      return true;
    default:
      return record.kind != kDamaged;
  }
}

bool ProcessReplay::ApplyVersion(std::string_view fields) {
  Fields reader(fields);
  const auto number = [&] {
    return static_cast<int>(std::clamp<int64_t>(reader.Integer(), 0, INT32_MAX));
  };
  const V8Version version{number(), number(), number()};
  const int patch = number();
  if (!reader.ok()) return false;
  dialect_.version = version;
  if (!reader.NextIsInteger()) dialect_.embedder = reader.Text();
  engine_build_ = fmt::format("{}.{}.{}.{}{}", version.major, version.minor, version.build, patch,
                              dialect_.embedder);
  has_started_ = has_head_ = true;
  return true;
}

bool ProcessReplay::ApplyProfiler(std::string_view fields, uint64_t line) {
  Fields reader(fields);
  dialect_.saw_quotes |= fields.starts_with('"');
  const std::string_view action = Unquote(reader.Text());
  if (action == "end") {
    is_profiling_ = false;
    has_ended_ = has_started_;  // Otherwise this is only the tail of an earlier log.
  } else if (action == "begin") {
    if (std::exchange(is_profiling_, true)) health_.Observe(Symptom::kSecondProfiler, line);
    has_started_ = has_head_ = true;
    // Before V8 6 this is always 1, meaning a millisecond.
    if (const int64_t interval = reader.Time(); interval > 1) thread_.SetAskedInterval(interval);
  }
  return true;
}

bool ProcessReplay::ApplyLibrary(std::string_view fields) {
  const auto library = ParseLibraryRecord(fields, dialect_);
  if (!library) return false;
  const std::string logged_path =
      DecodePath(dialect_.is_quoted() ? Unquote(library->path) : library->path, dialect_);
  const CodeId row = stacks_.AddLibrary(Latin1AsUtf8(logged_path), library->range, library->slide,
                                        !dialect_.is_quoted());
  builder_.profile().code[row].label.name = builder_.Intern(logged_path);
  has_started_ = has_head_ = true;
  return true;
}

bool ProcessReplay::ApplyCreation(const std::optional<CodeRecord>& record, uint64_t line) {
  if (!record) return false;
  has_started_ = true;
  if (dialect_.code_number_fields < 0) dialect_.saw_quotes |= Unquote(record->name) != record->name;
  dialect_.code_number_fields = record->number_fields;
  if (record->number_fields == 2) thread_.SeeCode(record->name, record->marker, record->time);
  const auto marker = PlainMarker(record->marker);
  if (!marker)
    health_.Observe(Symptom::kUnfamiliar, line, fmt::format("tier marker \"{}\"", record->marker));
  const LoggedCodeId id = code_.Create(*record, marker.value_or('\0'));
  oldest_.BindRegions(record->address);
  if (options_.keep_all_code) code_.RowOf(id, builder_.profile());
  return true;
}

bool ProcessReplay::ApplyMove(const Record& record, uint64_t line) {
  Fields reader(record.fields());
  const uint64_t from = reader.Address();
  const uint64_t to = record.kind == RecordKind::kCodeDelete ? 0 : reader.Address();
  if (!reader.ok()) return false;
  if (record.kind == RecordKind::kSfiMove) {
    code_.MoveSfi(from, to);
  } else if (!(record.kind == RecordKind::kCodeMove ? code_.Move(from, to) : code_.Delete(from))) {
    health_.Observe(Symptom::kUnknownMove, line);
  }
  return true;
}

bool ProcessReplay::ApplySourceInfo(const std::optional<SourceRecord>& record) {
  if (!options_.keep_source || !record) return record.has_value();
  LoggedCode* code = code_.Amend(record->address);
  if (code == nullptr) return true;
  LoggedSource& source = code->EditSource();
  source.script_id = record->script_id;
  source.start = record->start;
  source.end = record->end;
  source.positions = record->positions;
  source.inlinings = record->inlinings;
  source.inlined.clear();
  for (std::string_view sfis = record->inlined_sfis; !sfis.empty();) {
    if (const auto sfi = ParseHex(TakeUntil(sfis, 'S')))
      source.inlined.push_back(code_.SfiAt(*sfi));
  }
  if (code->sfi != kNo<SfiId>) code_.store().sfis[code->sfi].script_id = record->script_id;
  scripts_.SeeFunction(record->script_id, record->start, code->name);
  return true;
}

bool ProcessReplay::ApplyDisassembly(std::string_view fields) {
  Fields reader(fields);
  const uint64_t address = reader.Address();
  reader.Text();
  LoggedCode* code = reader.ok() && options_.keep_source ? code_.Amend(address) : nullptr;
  if (code != nullptr) code->EditSource().disassembly = reader.rest();
  return reader.ok();
}

std::string_view ProcessReplay::NoTicksAdvice() const {
  if (thread_.has_ticks()) return "";
  if (!dialect_.is_embedded_sampler) {
    return "the sampler produced nothing; the run may have been very short, recorded without "
           "--prof, or had SIGPROF blocked";
  }
  if (sampler_.EndsWaiting(0, thread_.asked_interval())) return "";
  return "the run was very short; sample for longer, or more often";
}

Profile ProcessReplay::Finish(Notes& notes) && {
  thread_.TranslateStates();
  health_.Report(has_head_, NoTicksAdvice(), notes);
  if (has_ended_ && thread_.EndsBeforeProgram()) {
    notes.Add("no-program",
              "the log holds only Node's own start-up; V8 stops logging while --cpu-prof is on, so "
              "leave that flag out, or read its .cpuprofile instead",
              {file_});
  }
  if (dialect_.is_windows) stacks_.modules().WidenCutRanges();
  // Starting a thread takes longer than the last steps of a small log.
  const unsigned jobs = builder_.profile().frames.size() > 1000 ? options_.scan.jobs : 1;
  stacks_.modules().NameFrames(options_.symbols, notes, jobs, [&] {
    scripts_.InferOffsets(code_.store().strings);
    DescribeCode(code_.store(), dialect_, scripts_, builder_);
  });
  if (options_.needed != nullptr) code_.AppendNeededRecords(*options_.needed);
  const auto freeing = StartTask(jobs, [&] { code_.store() = {}; });
  Thread& thread = std::move(thread_).Finish(options_.correct_states);

  const std::vector<LoadedModule> modules = stacks_.modules().List();
  if (options_.on_module) std::for_each(modules.begin(), modules.end(), options_.on_module);
  thread.engine = dialect_.version
                      ? fmt::format("V8 {}.{}", dialect_.version->major, dialect_.version->minor)
                      : "V8";
  if (dialect_.version && !dialect_.is_embedded_sampler)
    thread.v8_version = dialect_.version->number();
  thread.engine_build = engine_build_;
  thread.runtime = RuntimeName(dialect_, modules);
  thread.process_id = ProcessIdInLogName(file_);
  thread.sampler = SamplerKind::kV8;
  sampler_.Finish(builder_.profile(), thread, notes);
  return std::move(builder_).Finish();
}

}  // namespace tickscope::internal
