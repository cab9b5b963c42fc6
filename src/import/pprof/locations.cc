#include "import/pprof/locations.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text/strings.h"
#include "formats/pprof_fields.h"

namespace tickscope::internal::pprof {
namespace {

// Describes a function that tickscope did not export.
LabelledFunction ForeignFunction(std::string_view name, std::string_view file, Writer writer) {
  using enum FunctionKind;
  const auto described = [&](FunctionKind kind) {
    return LabelledFunction{std::string(name), std::string(file), 0, 0, kind};
  };
  if (name.empty()) name = kAnonymousName;
  if (file.empty()) {
    if (name == kDatadogGcName) name = kCollectorName;
    if (StateOfMarker(name)) return described(kMarker);
    if (name == kUnknownName || name == "[unknown]") return described(kUnknown);
    return described(ConsumePrefix(name, "RegExp: ") ? kRegExp : kNative);
  }
  if (file.starts_with("wasm:") || file.ends_with(".wasm")) return described(kWasm);
  return described(writer != Writer::kOther || IsScriptFile(file) ? kJs : kNative);
}

}  // namespace

Locations::Locations(File& file, Writer writer, ProfileBuilder& builder)
    : file_(file), writer_(writer), builder_(builder) {
  file.Pass(profile::kMapping, "mapping", [&](std::string_view message) {
    const auto numbers = NumbersOf(message);
    file.AddRow(mappings_, numbers[mapping::kId], numbers[mapping::kFilename]);
  });
  file.Pass(profile::kFunction, "function", [&](std::string_view m) { AddFunction(m); });
  file.Pass(profile::kLocation, "location", [&](std::string_view m) { AddLocation(m); });
}

CodeId Locations::CodeOf(const LabelledFunction& function) {
  return builder_.InternCode(function.kind, function.name, function.file, function.line,
                             function.column);
}

void Locations::AddFunction(std::string_view message) {
  const auto numbers = NumbersOf(message);
  const std::string_view name = file_.StringAt(numbers[function::kName]);
  const std::string_view system_name = file_.StringAt(numbers[function::kSystemName]);
  const std::string_view file = file_.StringAt(numbers[function::kFilename]);
  ListedFunction listed{ParseFunctionLabel(system_name)};  // As ExportPprof writes it.
  if (!listed.label.states_kind) {
    // Pyroscope's client puts the file and a line into the name, and leaves the system name alone.
    const bool prefers_system_name =
        name.empty() || (writer_ != Writer::kOther && !system_name.empty());
    listed.label = ForeignFunction(prefers_system_name ? system_name : name, file, writer_);
    listed.label.line = LineOrZero(numbers[function::kStartLine]);
    if (file.empty() && listed.label.name == kDatadogRootName) listed.role = Role::kMadeUpRoot;
    if (file.empty() && listed.label.name == kDatadogOtherThreadsName)
      listed.role = Role::kOtherThreads;
  }
  if (writer_ != Writer::kNodeWithStartLines) listed.code = CodeOf(listed.label);
  listed.has_lines = listed.label.file == file;
  file_.AddRow(functions_, numbers[function::kId], std::move(listed));
}

// A JavaScript function without a start line may stand for several of its name, if it is seen at
// several lines. So may one with a start line, if a second location starts on that very line.
void Locations::NoteIfMerged(const Frame& frame, uint64_t function_id) {
  const Profile& profile = builder_.profile();
  const Function& function = profile.functions[profile.code[frame.code].function];
  const bool has_start_lines = writer_ == Writer::kNodeWithStartLines;
  if (has_noted_merging_ || function.kind != FunctionKind::kJs) return;
  if (!has_start_lines && function.line != 0) return;
  const auto [first, is_new] = first_lines_.try_emplace({function_id, frame.code}, frame.line);
  if (is_new || (!has_start_lines && first->second == frame.line)) return;
  has_noted_merging_ = true;
  file_.origin().Note(
      "same-name",
      has_start_lines
          ? fmt::format("it gives no columns, so functions of one name on one line share a row, as "
                        "do those named {} at {}:{}; record with a source map, or with `tickscope "
                        "run`",
                        profile.strings[function.name], BaseName(profile.strings[function.file]),
                        function.line)
          : "it does not say where functions start, so any of one name in one file share a row; "
            "`tickscope lines` tells them apart");
}

FrameId Locations::FrameOfLine(std::string_view message, bool is_inlined) {
  const auto numbers = NumbersOf(message);
  const auto& function = file_.RowWithId(functions_, numbers[line::kFunctionId], "function");
  Frame frame{.code = function.code, .is_inlined = is_inlined};
  if (function.code == kNo<CodeId>) {
    file_.Spend((function.label.name.size() + function.label.file.size()) / 8);
    frame.code =
        CodeOf(FunctionStartingAt(function.label, numbers[line::kLine], numbers[line::kColumn]));
  } else if (writer_ == Writer::kNodeWithRunningLines) {
    // A native function is given the line of its caller.
    if (!function.label.file.empty())
      frame.line = LineOrZero(WithoutPackedColumn(numbers[line::kLine]));
    if (frame.line != 0) frame.column = LineOrZero(numbers[line::kColumn]);
  } else {
    frame.line = function.has_lines ? LineOrZero(numbers[line::kLine]) : 0;
    frame.column = LineOrZero(numbers[line::kColumn]);
    ForEachField(message, [&](uint32_t field, uint64_t number, std::string_view /*bytes*/) {
      if (field == line::kIsApproximate) frame.is_approximate = number != 0;
    });
  }
  if (!function.label.states_kind) NoteIfMerged(frame, numbers[line::kFunctionId]);
  return builder_.InternFrame(frame);
}

FrameId Locations::FrameWithoutSymbol(uint64_t mapping, uint64_t address) {
  const std::string_view file =
      mapping == 0 ? "" : file_.StringAt(file_.RowWithId(mappings_, mapping, "mapping"));
  if (file.empty()) return builder_.UnknownFrame(address);
  file_.origin().Note(
      "no-symbols",
      "some addresses have no symbol and are shown by their library; name them with "
      "`pprof -proto BINARY PROFILE`");
  const CodeId code = builder_.InternCode(FunctionKind::kLibrary, BaseName(file), file);
  return builder_.InternFrame({.code = code, .offset = address});
}

void Locations::AddLocation(std::string_view message) {
  std::vector<std::string_view> lines;  // Innermost first.
  ForEachField(message, [&](uint32_t field, uint64_t /*number*/, std::string_view bytes) {
    if (field != location::kLine) return;
    if (lines.size() == kMaxStackDepth) file_.origin().RefuseDeepStack(file_.Here());
    lines.push_back(bytes);
  });
  ListedLocation listed;
  std::reverse(lines.begin(), lines.end());
  for (std::string_view bytes : lines) {
    const uint64_t function_id = NumbersOf(bytes)[line::kFunctionId];
    if (function_id == 0) continue;
    listed.frames.push_back(FrameOfLine(bytes, !listed.frames.empty()));
    listed.role = functions_.at(function_id).role;
  }
  const auto numbers = NumbersOf(message);
  if (listed.frames.empty()) {
    listed.frames.push_back(
        FrameWithoutSymbol(numbers[location::kMappingId], numbers[location::kAddress]));
  }
  file_.AddRow(locations_, numbers[location::kId], std::move(listed));
}

bool Locations::IsOtherThreads(std::span<const uint64_t> ids) const {
  return !ids.empty() &&
         file_.RowWithId(locations_, ids[0], "location").role == Role::kOtherThreads;
}

StackId Locations::StackOf(std::span<const uint64_t> ids) {
  if (ids.empty()) return builder_.UnknownStack();
  if (ids.size() > 1 &&
      file_.RowWithId(locations_, ids.back(), "location").role == Role::kMadeUpRoot)
    ids = ids.first(ids.size() - 1);
  StackTree& stacks = builder_.profile().stacks;
  StackId stack = StackTree::kRoot;
  size_t depth = 0;
  for (size_t i = ids.size(); i-- > 0;) {
    const std::vector<FrameId>& frames = file_.RowWithId(locations_, ids[i], "location").frames;
    depth += frames.size();
    if (depth > kMaxStackDepth) file_.origin().RefuseDeepStack(file_.Here());
    for (FrameId frame : frames) stack = stacks.Intern(stack, frame);
  }
  file_.Spend(depth);
  return stack;
}

}  // namespace tickscope::internal::pprof
