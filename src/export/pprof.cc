#include <algorithm>
#include <array>
#include <optional>
#include <protozero/pbf_writer.hpp>
#include <tuple>

#include "base/hash_map.h"
#include "base/text/unicode.h"
#include "export/exporters.h"
#include "formats/function_label.h"
#include "formats/merged_comment.h"
#include "formats/pprof_fields.h"

namespace tickscope::internal {
namespace {

using protozero::pbf_writer;

// A pprof location: a frame, with the calls that were inlined into it.
enum class InlineChainId : uint32_t {};
using InlineChains = PrefixTree<InlineChainId, LocationId>;

class PprofWriter {
 public:
  PprofWriter(const View& view, Sink& out) : view_(view), out_(out), steps_(view.paths.size()) {
    Table<LocationId, InlineChainId> alone(view.locations.size(), InlineChains::kRoot);
    for (PathId path : view.paths.ids()) {
      if (path == PathTree::kRoot) continue;
      const PathId parent = view.paths.parent(path);
      const LocationId location = view.paths.label(path);
      if (view.locations[location].is_inlined && parent != PathTree::kRoot) {
        steps_[path] = {chains_.Intern(steps_[parent].chain, location), steps_[parent].caller};
        continue;
      }
      if (alone[location] == InlineChains::kRoot)
        alone[location] = chains_.Intern(InlineChains::kRoot, location);
      steps_[path] = {alone[location], parent};
    }
    location_ids_.Resize(chains_.size());
  }

  void Write() {
    WriteHeader();
    for (const ViewThread& thread : view_.threads) WriteSamples(thread);
    for (InlineChainId chain : used_chains_) WriteLocation(chain);
    for (StringId id : IdRange<StringId>(strings_.size()))
      WriteField(pprof::profile::kStringTable, ValidUtf8(strings_[id]));
  }

 private:
  static constexpr uint64_t kOnlyMapping = 1;

  struct Step {
    InlineChainId chain{};
    PathId caller{};
  };

  // What tells the labels of one thread's samples apart.
  struct SampleKind {
    VmState state;
    bool has_inferred_callers;

    auto operator<=>(const SampleKind&) const = default;
  };

  int64_t StringIndex(std::string_view text) { return Index(strings_.Intern(text)); }

  // pprof counts time in nanoseconds. The result saturates, because 292 years of them do not fit.
  static int64_t NanosOf(Micros time) {
    return std::clamp<Micros>(time, 0, INT64_MAX / 1000) * 1000;
  }
  int64_t ValueOf(Amount amount) const {
    return view_.measure.is_time() ? NanosOf(amount) : amount;
  }

  void WriteField(uint32_t field, std::string_view bytes) {
    field_.clear();
    pbf_writer(field_).add_bytes(field, bytes.data(), bytes.size());
    out_.Write(field_);
  }

  void WriteValueType(uint32_t field, std::string_view type, std::string_view unit) {
    std::string bytes;
    pbf_writer message(bytes);
    message.add_int64(pprof::value_type::kType, StringIndex(type));
    message.add_int64(pprof::value_type::kUnit, StringIndex(unit));
    WriteField(field, bytes);
  }

  // The time since 1970 at which the selected part of the profile starts, if the input says.
  std::optional<Micros> StartSince1970() const {
    std::optional<Micros> first;
    for (const ViewThread& thread : view_.threads) {
      const bool is_in_range = !thread.row->has_times || thread.span.start < thread.span.end;
      if (!thread.row->epoch || !is_in_range) continue;
      const Micros start = *thread.row->epoch + thread.span.start;
      first = std::min(first.value_or(start), start);
    }
    return first;
  }

  void WriteHeader() {
    const Measure& measure = view_.measure;
    if (measure.is_time()) WriteValueType(pprof::profile::kSampleType, "samples", "count");
    constexpr std::array<std::string_view, 3> kUnits = {"nanoseconds", "bytes", "count"};
    for (const uint32_t field : {pprof::profile::kSampleType, pprof::profile::kPeriodType})
      WriteValueType(field, measure.is_time() ? "cpu" : measure.name, kUnits[Index(measure.unit)]);
    const Thread none;
    const Thread& first = view_.threads.empty() ? none : *view_.threads[0].row;
    std::string bytes;
    pbf_writer profile(bytes);
    profile.add_int64(pprof::profile::kPeriod, ValueOf(first.interval));
    if (const auto start = StartSince1970())
      profile.add_int64(pprof::profile::kTimeNanos, NanosOf(*start));
    profile.add_int64(pprof::profile::kDurationNanos, ValueOf(view_.time.wall));
    if (const auto count = view_.MergedProfileCount()) {
      const TimeBudget& time = view_.time;
      profile.add_int64(pprof::profile::kComment,
                        StringIndex(MergedComment({*count, time.idle, time.unsampled, time.logging,
                                                   view_.CrashedProfileCount()})));
    }
    {
      // A mapping with all these flags set tells pprof that it need not look for a binary.
      using namespace pprof::mapping;  // NOLINT(google-build-using-namespace)
      pbf_writer mapping(profile, pprof::profile::kMapping);
      mapping.add_uint64(kId, kOnlyMapping);
      mapping.add_int64(kFilename, StringIndex(first.runtime));
      for (uint32_t field : {kHasFunctions, kHasFilenames, kHasLineNumbers, kHasInlineFrames})
        mapping.add_bool(field, true);
    }
    out_.Write(bytes);
  }

  void AppendLabel(std::string_view key, std::string_view value, std::string& bytes) {
    pbf_writer sample(bytes);
    pbf_writer label(sample, pprof::sample::kLabel);
    label.add_int64(pprof::label::kKey, StringIndex(key));
    label.add_int64(pprof::label::kStr, StringIndex(value));
  }

  std::string LabelsOf(const ViewThread& selected, SampleKind kind) {
    const Thread& thread = *selected.row;
    std::string bytes;
    AppendLabel("thread", std::to_string(Index(selected.id)), bytes);
    if (!thread.name.empty()) AppendLabel("thread_name", thread.name, bytes);
    if (thread.process_id) AppendLabel("pid", std::to_string(*thread.process_id), bytes);
    AppendLabel("state", NameOf(kind.state), bytes);
    if (kind.has_inferred_callers)
      AppendLabel(pprof::label::kCallersKey, pprof::label::kInferred, bytes);
    return bytes;
  }

  void WriteSamples(const ViewThread& thread) {
    std::vector<std::tuple<SampleKind, PathId, Weight>> rows;
    for (const ViewSample& sample : thread.samples)
      rows.emplace_back(SampleKind{sample.state(), view_.HasInferredCallers(sample)}, sample.path,
                        sample.weight());
    std::sort(rows.begin(), rows.end());
    std::string labels;
    Weight weight;
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto& [kind, path, part] = rows[i];
      if (i == 0 || std::get<SampleKind>(rows[i - 1]) != kind) labels = LabelsOf(thread, kind);
      weight += part;
      if (i + 1 == rows.size() || std::get<SampleKind>(rows[i + 1]) != kind ||
          std::get<PathId>(rows[i + 1]) != path)
        WriteSample(path, std::exchange(weight, {}), labels);
    }
  }

  // Parca finds a row by its position, so ids must count from 1 in the order of the rows.
  uint32_t LocationIdOf(InlineChainId chain) {
    if (location_ids_[chain] == 0) {
      used_chains_.push_back(chain);
      location_ids_[chain] = used_chains_.size();
    }
    return location_ids_[chain];
  }

  void WriteSample(PathId path, Weight weight, std::string_view labels) {
    packed_.clear();
    for (; path != PathTree::kRoot; path = steps_[path].caller)
      protozero::add_varint_to_buffer(&packed_, LocationIdOf(steps_[path].chain));
    message_.clear();
    pbf_writer sample(message_);
    sample.add_bytes(pprof::sample::kLocationId, packed_);
    // Only a profile of time has a count of samples beside the amount.
    const std::array<int64_t, 2> values = {static_cast<int64_t>(weight.ticks),
                                           ValueOf(weight.amount)};
    sample.add_packed_int64(pprof::sample::kValue,
                            values.begin() + (view_.measure.is_time() ? 0 : 1), values.end());
    WriteField(pprof::profile::kSample, message_.append(labels));
  }

  void WriteLocation(InlineChainId chain) {
    std::string bytes;
    pbf_writer message(bytes);
    message.add_uint64(pprof::location::kId, location_ids_[chain]);
    message.add_uint64(pprof::location::kMappingId, kOnlyMapping);
    for (; chain != InlineChains::kRoot; chain = chains_.parent(chain)) {
      const Location& location = view_.locations[chains_.label(chain)];
      pbf_writer line(message, pprof::location::kLine);
      line.add_uint64(pprof::line::kFunctionId, WriteFunctionOnce(location));
      if (location.line != 0) line.add_int64(pprof::line::kLine, location.line);
      if (location.precision == Precision::kApproximate)
        line.add_bool(pprof::line::kIsApproximate, true);
    }
    WriteField(pprof::profile::kLocation, bytes);
  }

  // pprof has no file for a line, so a function whose lines lie in several files has several rows.
  uint64_t WriteFunctionOnce(const Location& location) {
    const SourceFunction& function = view_.functions[location.function];
    const int64_t file = StringIndex(location.line != 0 ? location.file : function.file);
    const auto [at, is_new] =
        functions_.try_emplace({location.function, file}, functions_.size() + 1);
    if (!is_new) return at->second;
    std::string bytes;
    pbf_writer message(bytes);
    message.add_uint64(pprof::function::kId, at->second);
    message.add_int64(pprof::function::kName, StringIndex(DistinctName(function)));
    // The system name carries the column and the kind. It must also differ from the name, or pprof
    // takes the name for a C++ one and cuts out whatever stands in brackets.
    message.add_int64(pprof::function::kSystemName, StringIndex(FullLabel(function)));
    message.add_int64(pprof::function::kFilename, file);
    message.add_int64(pprof::function::kStartLine, function.line);
    WriteField(pprof::profile::kFunction, bytes);
    return at->second;
  }

  const View& view_;
  Sink& out_;
  StringPool strings_;
  InlineChains chains_;
  Table<PathId, Step> steps_;
  Table<InlineChainId, uint32_t> location_ids_;  // 0 until a sample uses the chain.
  std::vector<InlineChainId> used_chains_;
  HashMap<std::tuple<ViewFunctionId, int64_t>, uint64_t> functions_;
  std::string field_;  // Scratch space, like the next two.
  std::string message_;
  std::string packed_;
};

}  // namespace

void ExportPprof(const View& view, Sink& out, Notes& /*notes*/) { PprofWriter(view, out).Write(); }

}  // namespace tickscope::internal
