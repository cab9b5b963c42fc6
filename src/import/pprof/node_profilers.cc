#include "import/pprof/node_profilers.h"

#include <vector>

#include "base/text/strings.h"
#include "formats/pprof_fields.h"

namespace tickscope::internal::pprof {
namespace {

// Datadog calls a function without a name "(anonymous:L#3:C#14)", after its location.
constexpr std::string_view kPlacedAnonymous = "(anonymous:L#";
constexpr std::string_view kPlacedColumn = ":C#";

// Weighs the signs of what a profile's lines mean.
class LineSurvey {
 public:
  explicit LineSurvey(File& file) : file_(file) {}

  // Returns false if a function or a location is unlike those that Node's packages write.
  bool ReadTables() {
    file_.Pass(profile::kFunction, "function", [&](std::string_view m) { AddFunction(m); });
    if (is_foreign_ || !has_script_) return false;
    file_.Pass(profile::kLocation, "location", [&](std::string_view m) { AddLocation(m); });
    return !is_foreign_;
  }

  // With start lines, a function has one location whether it runs or calls. With running lines it
  // has separate ones even on one line, because only a call has a column.
  bool LinesAreStarts() {
    file_.Pass(profile::kSample, "sample", [&](std::string_view m) { AddSample(m); });
    for (const auto& [id, place] : locations_) {
      Uses& uses = functions_[place.function];
      uses.runs |= place.runs;
      uses.calls |= place.calls;
      uses.does_both_at_once |= place.runs && place.calls;
      ++uses.locations;
    }
    bool has_several_places = false;
    for (const auto& [id, uses] : functions_) {
      if (!uses.has_file) continue;
      has_several_places |= uses.locations > 1;
      if (uses.runs && uses.calls) ++(uses.does_both_at_once ? for_starts_ : for_running_);
    }
    // If nothing speaks for either and no function would be split, the default is assumed.
    return for_starts_ > 2 * for_running_ || (for_running_ == 0 && !has_several_places);
  }

 private:
  struct Uses {
    bool has_file = false;
    bool runs = false;
    bool calls = false;
    bool does_both_at_once = false;
    uint64_t locations = 0;
  };
  struct Place {
    uint64_t function = 0;
    bool runs = false;
    bool calls = false;
  };

  void AddFunction(std::string_view message) {
    const auto numbers = NumbersOf(message);
    const std::string_view name = file_.StringAt(numbers[function::kSystemName]);
    const std::string_view script = file_.StringAt(numbers[function::kFilename]);
    is_foreign_ |= numbers[function::kStartLine] != 0 || ParseFunctionLabel(name).states_kind;
    has_script_ |=
        IsScriptFile(script) || name.starts_with(kPlacedAnonymous) || name == kDatadogGcName;
    functions_[numbers[function::kId]].has_file = !script.empty();
    if (name == "(anonymous:L#1:C#1)") ++for_starts_;  // A module's top level.
    if (name.starts_with(kPlacedAnonymous) && !Contains(name, kPlacedColumn)) ++for_running_;
  }

  void AddLocation(std::string_view message) {
    const auto numbers = NumbersOf(message);
    size_t line_count = 0;
    ForEachField(message, [&](uint32_t field, uint64_t /*number*/, std::string_view bytes) {
      if (field != location::kLine) return;
      ++line_count;
      locations_[numbers[location::kId]].function = NumbersOf(bytes)[line::kFunctionId];
    });
    is_foreign_ |= line_count != 1 || numbers[location::kAddress] != 0;
  }

  void AddSample(std::string_view message) {
    ReadRepeated(message, sample::kLocationId, ids_);
    for (size_t depth = 0; depth < ids_.size(); ++depth) {
      if (const auto found = locations_.find(ids_[depth]); found != locations_.end())
        (depth == 0 ? found.value().runs : found.value().calls) = true;
    }
  }

  File& file_;
  HashMap<uint64_t, Uses> functions_;
  HashMap<uint64_t, Place> locations_;
  std::vector<uint64_t> ids_;
  bool is_foreign_ = false;
  bool has_script_ = false;
  uint64_t for_starts_ = 0;  // Signs of each meaning.
  uint64_t for_running_ = 0;
};

}  // namespace

Writer RecogniseWriter(File& file, const Values& values) {
  const bool is_heap = values.HasType("space") || values.HasType("inuse_space");
  if (!is_heap && !values.HasType("wall")) return Writer::kOther;
  LineSurvey survey(file);
  if (!survey.ReadTables()) return Writer::kOther;
  // V8's heap profiler knows only where functions start.
  return is_heap || survey.LinesAreStarts() ? Writer::kNodeWithStartLines
                                            : Writer::kNodeWithRunningLines;
}

bool IsScriptFile(std::string_view file) {
  for (std::string_view ending : {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}) {
    if (file.ends_with(ending)) return true;
  }
  return file.starts_with("node:") || Contains(file, "://");
}

LabelledFunction FunctionStartingAt(LabelledFunction listed, uint64_t line, uint64_t column) {
  listed.line = LineOrZero(WithoutPackedColumn(line));
  if (listed.line == 0) return listed;
  listed.column = LineOrZero(column != 0 ? column : line >> 32);
  if (listed.kind == FunctionKind::kNative) listed.kind = FunctionKind::kJs;  // Code from eval().
  if (std::string_view name = listed.name; name.starts_with(kPlacedAnonymous)) {
    if (const size_t at = name.find(kPlacedColumn); at != std::string_view::npos) {
      name.remove_prefix(at + kPlacedColumn.size());
      listed.column = LineOrZero(ParseInteger(TakeUntil(name, ')')).value_or(0));
    }
    listed.name = kAnonymousName;
  }
  return listed;
}

}  // namespace tickscope::internal::pprof
