#include "import/pprof/pprof_import.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <protozero/pbf_reader.hpp>

#include "base/hash_map.h"
#include "base/limits.h"
#include "base/text/strings.h"
#include "formats/function_label.h"
#include "formats/pprof_fields.h"
#include "model/build/thread_builder.h"

namespace tickscope::internal {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

// Calls `visit(field, number, bytes)` for each varint and each length-delimited field. Throws
// protozero::exception for bytes that are no message.
template <typename Visit>
void ForEachField(std::string_view message, const Visit& visit) {
  for (pbf_reader reader(message.data(), message.size()); reader.next();) {
    const uint32_t field = reader.tag();
    if (reader.wire_type() == pbf_wire_type::varint) {
      visit(field, reader.get_uint64(), std::string_view());
    } else if (reader.wire_type() == pbf_wire_type::length_delimited) {
      const protozero::data_view bytes = reader.get_view();
      visit(field, uint64_t{0}, std::string_view(bytes.data(), bytes.size()));
    } else {
      reader.skip();
    }
  }
}

// The numeric fields of a message, indexed by field number, with 0 for an absent one. No field
// above 5 is needed.
std::array<uint64_t, 6> NumbersOf(std::string_view message) {
  std::array<uint64_t, 6> numbers{};
  ForEachField(message, [&](uint32_t field, uint64_t number, std::string_view /*bytes*/) {
    if (field < numbers.size()) numbers[field] = number;
  });
  return numbers;
}

// Protocol buffers write a repeated number either one at a time or packed into one field.
void AppendRepeated(uint64_t number, std::string_view packed, std::vector<uint64_t>& numbers) {
  if (packed.data() == nullptr) numbers.push_back(number);
  for (const char *at = packed.data(), *end = at + packed.size(); at != end;)
    numbers.push_back(protozero::decode_varint(&at, end));
}

uint32_t LineOrZero(uint64_t number) { return number > INT32_MAX ? 0 : number; }

// Returns 0 if `unit` is not a unit of time.
double MicrosPerUnit(std::string_view unit) {
  if (unit == "ns" || unit.starts_with("nanosecond")) return 1e-3;
  if (unit == "us" || unit.starts_with("microsecond")) return 1;
  if (unit == "ms" || unit.starts_with("millisecond")) return 1e3;
  return unit == "s" || unit.starts_with("second") ? 1e6 : 0;
}

bool IsBytes(std::string_view unit) { return unit == "B" || unit.starts_with("byte"); }

FunctionKind KindOfPprofFunction(std::string_view name, std::string_view file) {
  if (file.empty() && StateOfMarker(name)) return FunctionKind::kMarker;
  if (file.starts_with("wasm:") || file.ends_with(".wasm")) return FunctionKind::kWasm;
  for (std::string_view ending : {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}) {
    if (file.ends_with(ending)) return FunctionKind::kJs;
  }
  return file.starts_with("node:") || Contains(file, "://") ? FunctionKind::kJs
                                                            : FunctionKind::kNative;
}

class PprofReader {
 public:
  PprofReader(std::string_view bytes, const Origin& origin)
      : bytes_(bytes), origin_(origin), budget_(MaxExpandedReferences(bytes.size())) {}

  // Messages come in any order, so each kind is read in a pass of its own.
  Profile Read() && {
    namespace field = pprof::profile;
    try {
      Pass(field::kStringTable, "string", [&](std::string_view s) { strings_.push_back(s); });
      Pass(field::kSampleType, "sample type", [&](std::string_view m) { AddValueType(m); });
      ChooseValues();
      Pass(field::kMapping, "mapping", [&](std::string_view m) { AddMapping(m); });
      Pass(field::kFunction, "function", [&](std::string_view m) { AddFunction(m); });
      Pass(field::kLocation, "location", [&](std::string_view m) { AddLocation(m); });
      Pass(field::kSample, "sample", [&](std::string_view m) { AddSample(m); });
    } catch (const protozero::exception&) {
      origin_.Refuse(fmt::format("after byte {}", offset_),
                     "the pprof data is cut short or corrupt");
    }
    if (threads_.empty()) ThreadOf({});
    for (ThreadBuilder& thread : threads_) std::move(thread).Finish({.asked_interval = period_});
    return std::move(builder_).Finish();
  }

 private:
  struct ValueType {
    std::string_view type;
    std::string_view unit;
  };
  struct ListedFunction {
    CodeId code{};
    bool has_lines = true;  // False if its lines are in another file than the function.
  };
  struct ThreadLabels {
    std::string id;
    std::string_view name;
    std::optional<int64_t> process_id;
  };

  template <typename Add>
  void Pass(uint32_t wanted, std::string_view what, const Add& add) {
    what_ = what;
    ForEachField(bytes_, [&](uint32_t field, uint64_t /*number*/, std::string_view message) {
      if (message.data() == nullptr) return;
      offset_ = message.data() - bytes_.data();
      if (field == wanted) add(message);
    });
  }

  std::string Here() const { return fmt::format("the {} at byte {}", what_, offset_); }

  // A few bytes can refer to a long name or a long chain of inlined calls, over and over. Each use
  // is charged to a budget, which keeps time and memory in proportion to the file.
  void Spend(uint64_t cost) {
    if (cost > budget_)
      origin_.Refuse(Here(), "names and stacks expand far beyond the file's size, past the limit");
    budget_ -= cost;
  }

  std::string_view StringAt(uint64_t index) {
    if (index >= strings_.size())
      origin_.Refuse(Here(), fmt::format("it refers to string {}, which the file lacks", index));
    Spend(strings_[index].size() / 8);
    return strings_[index];
  }

  template <typename Row>
  const Row& RowWithId(const HashMap<uint64_t, Row>& rows, uint64_t id, std::string_view what) {
    const auto found = rows.find(id);
    if (found == rows.end())
      origin_.Refuse(Here(), fmt::format("it refers to {} {}, which the file lacks", what, id));
    return found->second;
  }

  template <typename Row>
  void AddRow(HashMap<uint64_t, Row>& rows, uint64_t id, Row row) {
    if (!rows.try_emplace(id, std::move(row)).second)
      origin_.Refuse(Here(), fmt::format("its id {} is used twice", id));
  }

  ValueType ValueTypeOf(std::string_view message) {
    const auto numbers = NumbersOf(message);
    return {StringAt(numbers[pprof::value_type::kType]),
            StringAt(numbers[pprof::value_type::kUnit])};
  }
  void AddValueType(std::string_view message) { types_.push_back(ValueTypeOf(message)); }

  // Decides what the profile measures, and which of a sample's values are its ticks and its amount.
  void ChooseValues() {
    what_ = "header";
    if (types_.empty()) origin_.Refuse("the header", "the pprof data names no sample type");
    std::string_view preferred;
    double period = 0;
    std::string_view period_unit;
    ForEachField(bytes_, [&](uint32_t field, uint64_t number, std::string_view message) {
      if (field == pprof::profile::kDefaultSampleType) preferred = StringAt(number);
      if (field == pprof::profile::kPeriod) period = static_cast<double>(number);
      if (field == pprof::profile::kPeriodType) period_unit = ValueTypeOf(message).unit;
    });
    size_t main = types_.size() - 1;
    for (size_t i = 0; i < types_.size(); ++i) {
      if (!preferred.empty() && types_[i].type == preferred) main = i;
      if (!count_index_ && types_[i].unit == "count") count_index_ = i;
      if (MicrosPerUnit(types_[i].unit) != 0) time_index_ = i;
    }
    const auto [type, unit] = types_[main];
    const double period_micros = period * MicrosPerUnit(period_unit);
    // A count stands for time if it counts samples, or if the period says how long each one is.
    const bool counts_ticks =
        !IsBytes(unit) && (type == "samples" || type == "sample" || period_micros > 0);
    if (MicrosPerUnit(unit) != 0) {
      time_index_ = main;
    } else if (!counts_ticks) {
      builder_.profile().measure = {std::string(type.empty() ? "value" : type),
                                    IsBytes(unit) ? Unit::kBytes : Unit::kCount};
      time_index_.reset();
      count_index_ = main;
      tick_amount_ = 1;
      period_ = period_unit == unit ? period : 1;
      return;
    }
    if (!time_index_) count_index_ = main;
    if (period_micros > 0) {
      tick_amount_ = period_ = period_micros;
    } else if (!time_index_) {
      origin_.Note("counts-only", "it holds only counts of samples; times assume 1 ms for each");
    }
  }

  void AddMapping(std::string_view message) {
    const auto numbers = NumbersOf(message);
    AddRow(mappings_, numbers[pprof::mapping::kId], numbers[pprof::mapping::kFilename]);
  }

  void AddFunction(std::string_view message) {
    const auto numbers = NumbersOf(message);
    const std::string_view name = StringAt(numbers[pprof::function::kName]);
    const std::string_view system_name = StringAt(numbers[pprof::function::kSystemName]);
    const std::string_view file = StringAt(numbers[pprof::function::kFilename]);
    LabelledFunction function = ParseFunctionLabel(system_name);  // As ExportPprof writes it.
    if (!function.states_kind) {
      const std::string_view best = !name.empty()          ? name
                                    : !system_name.empty() ? system_name
                                                           : kAnonymousName;
      function = {std::string(best), std::string(file),
                  LineOrZero(numbers[pprof::function::kStartLine]), 0,
                  KindOfPprofFunction(best, file)};
    }
    const CodeId code = builder_.InternCode(function.kind, function.name, function.file,
                                            function.line, function.column);
    AddRow(functions_, numbers[pprof::function::kId], ListedFunction{code, function.file == file});
  }

  FrameId FrameWithoutSymbol(uint64_t mapping, uint64_t address) {
    const std::string_view file =
        mapping == 0 ? "" : StringAt(RowWithId(mappings_, mapping, "mapping"));
    if (file.empty()) return builder_.UnknownFrame(address);
    const CodeId code = builder_.InternCode(FunctionKind::kLibrary, BaseName(file), file);
    return builder_.InternFrame({.code = code, .offset = address});
  }

  void AddLocation(std::string_view message) {
    std::vector<std::string_view> lines;  // Innermost first.
    ForEachField(message, [&](uint32_t field, uint64_t /*number*/, std::string_view line) {
      if (field != pprof::location::kLine) return;
      if (lines.size() == kMaxStackDepth) origin_.RefuseDeepStack(Here());
      lines.push_back(line);
    });
    std::vector<FrameId> frames;
    std::reverse(lines.begin(), lines.end());
    for (std::string_view line : lines) {
      const auto numbers = NumbersOf(line);
      if (numbers[pprof::line::kFunctionId] == 0) continue;
      const auto& function = RowWithId(functions_, numbers[pprof::line::kFunctionId], "function");
      frames.push_back(builder_.InternFrame(
          {.code = function.code,
           .is_inlined = !frames.empty(),
           .line = function.has_lines ? LineOrZero(numbers[pprof::line::kLine]) : 0,
           .column = LineOrZero(numbers[pprof::line::kColumn])}));
    }
    const auto numbers = NumbersOf(message);
    if (frames.empty()) {
      origin_.Note("no-symbols",
                   "some addresses have no symbol and are shown by their library; name them with "
                   "`pprof -proto BINARY PROFILE`");
      frames.push_back(FrameWithoutSymbol(numbers[pprof::location::kMappingId],
                                          numbers[pprof::location::kAddress]));
    }
    AddRow(locations_, numbers[pprof::location::kId], std::move(frames));
  }

  StackId StackOfLocations() {
    if (location_ids_.empty()) return builder_.UnknownStack();
    StackTree& stacks = builder_.profile().stacks;
    StackId stack = StackTree::kRoot;
    size_t depth = 0;
    std::reverse(location_ids_.begin(), location_ids_.end());
    for (uint64_t id : location_ids_) {
      const std::vector<FrameId>& frames = RowWithId(locations_, id, "location");
      depth += frames.size();
      if (depth > kMaxStackDepth) origin_.RefuseDeepStack(Here());
      for (FrameId frame : frames) stack = stacks.Intern(stack, frame);
    }
    Spend(depth);
    return stack;
  }

  void ReadLabel(std::string_view message, ThreadLabels& thread, std::optional<VmState>& state) {
    const auto numbers = NumbersOf(message);
    const std::string_view key = StringAt(numbers[pprof::label::kKey]);
    const std::string_view text = StringAt(numbers[pprof::label::kStr]);
    const auto number = static_cast<int64_t>(numbers[pprof::label::kNum]);
    if (key == "state") {
      state = FromName<VmState>(kVmStateNames, text);
    } else if (key == "thread" || key == "tid" || key == "thread_id" || key == "thread id") {
      thread.id = text.empty() ? std::to_string(number) : std::string(text);
      if (thread.name.empty() && !ParseInteger(text)) thread.name = text;
    } else if (key == "thread_name" || key == "thread name") {
      thread.name = text;
    } else if (key == "pid") {
      thread.process_id = text.empty() ? number : ParseInteger(text);
    }
  }

  ThreadBuilder& ThreadOf(const ThreadLabels& labels) {
    const auto [at, is_new] = thread_indexes_.try_emplace(
        {labels.id, std::string(labels.name), labels.process_id.value_or(-1)}, threads_.size());
    if (is_new) {
      Spend(sizeof(Thread));
      Thread& thread = threads_.emplace_back(builder_, origin_.name()).thread();
      thread.name = labels.name;
      thread.process_id = labels.process_id;
    }
    return threads_[at->second];
  }

  void AddSample(std::string_view message) {
    location_ids_.clear();
    values_.clear();
    ThreadLabels thread;
    std::optional<VmState> state;
    ForEachField(message, [&](uint32_t field, uint64_t number, std::string_view bytes) {
      if (field == pprof::sample::kLocationId) AppendRepeated(number, bytes, location_ids_);
      if (field == pprof::sample::kValue) AppendRepeated(number, bytes, values_);
      if (field == pprof::sample::kLabel) ReadLabel(bytes, thread, state);
    });
    if (values_.size() != types_.size()) {
      origin_.Refuse(Here(), fmt::format("it has {} values for {} sample types", values_.size(),
                                         types_.size()));
    }
    const auto value = [&](size_t i) {
      return static_cast<double>(static_cast<int64_t>(values_[i]));
    };
    double ticks = count_index_ ? value(*count_index_) : 0;
    const double amount = time_index_
                              ? value(*time_index_) * MicrosPerUnit(types_[*time_index_].unit)
                              : ticks * tick_amount_;
    if (ticks < 0 || amount < 0) {
      origin_.NoteDamage(Here(), "its value is negative, as in a difference of two profiles",
                         "it was skipped; compare profiles with `tickscope diff`");
      return;
    }
    if (ticks == 0 && amount > 0) ticks = std::max(1.0, std::round(amount / period_));
    if (ticks == 0) return;
    Sample sample{.stack = StackOfLocations()};
    const Profile& profile = builder_.profile();
    const Function& leaf = profile.FunctionOf(sample.stack);
    if (!state && leaf.kind == FunctionKind::kMarker)
      state = StateOfMarker(profile.strings[leaf.name]);
    sample.state = state.value_or(VmState::kJs);
    if (!ThreadOf(thread).AddWeighted(sample, ticks, amount)) origin_.RefuseExcess(Here());
  }

  std::string_view bytes_;
  const Origin& origin_;
  uint64_t budget_;
  std::string_view what_;  // The kind of message being read, and where it starts.
  size_t offset_ = 0;

  std::vector<std::string_view> strings_;
  std::vector<ValueType> types_;
  std::optional<size_t> count_index_;
  std::optional<size_t> time_index_;
  double period_ = kAssumedInterval;       // What one event of the sampler stands for.
  double tick_amount_ = kAssumedInterval;  // What a tick weighs if no value gives the time.
  HashMap<uint64_t, uint64_t> mappings_;   // To the file name's index.
  HashMap<uint64_t, ListedFunction> functions_;
  HashMap<uint64_t, std::vector<FrameId>> locations_;  // Outermost first.
  HashMap<std::tuple<std::string, std::string, int64_t>, size_t> thread_indexes_;
  std::vector<uint64_t> location_ids_;  // Of the sample being read, like `values_`.
  std::vector<uint64_t> values_;
  ProfileBuilder builder_;
  std::vector<ThreadBuilder> threads_;
};

}  // namespace

bool StartsLikePprof(std::string_view head) {
  namespace field = pprof::profile;
  // Plain text can parse as a few fields. But the messages of a real profile start with their field
  // 1, whose tag is the backspace character.
  bool saw_message = false;
  bool is_foreign = false;
  try {
    ForEachField(head, [&](uint32_t number, uint64_t /*value*/, std::string_view bytes) {
      const bool is_message = number <= field::kFunction || number == field::kPeriodType;
      const bool takes_bytes = is_message || number == field::kStringTable;
      const bool has_bytes = bytes.data() != nullptr;
      is_foreign |= number > field::kLastKnown || (takes_bytes && !has_bytes);
      saw_message |= is_message && !is_foreign && bytes.starts_with('\b');
    });
  } catch (const protozero::exception&) {  // NOLINT(bugprone-empty-catch): the head ends anywhere.
  }
  return saw_message;
}

Profile ImportPprof(std::string_view bytes, const Origin& origin) {
  return PprofReader(bytes, origin).Read();
}

}  // namespace tickscope::internal
