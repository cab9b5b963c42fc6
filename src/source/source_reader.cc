#include "source/source_reader.h"

#include <algorithm>

#include "source/maps/original_name.h"

namespace tickscope::internal {
namespace {

SourceReader::Point PointWithoutLine(NoLine cause) { return {.cause = cause}; }

// Maps a generated line whose column is unknown. That works only if all its segments come from a
// few neighbouring lines of one file; otherwise the point is unplaced. Returns nothing if no
// segment of the line has an original.
std::optional<SourceReader::Point> TranslateWholeLine(const PlacedMap& placed, uint32_t line) {
  constexpr uint32_t kWidestSpread = 3;
  std::optional<SourceReader::Point> point;
  for (const SourceMap::Segment& segment : placed.map.SegmentsOf(line)) {
    if (segment.source == SourceMap::kNone) continue;
    const std::string_view file = placed.files[segment.source];
    if (!point) point = {file, {segment.original.line, 0}, Precision::kExact};
    const auto [low, high] = std::minmax(segment.original.line, point->position.line);
    if (file != point->file || high - low > kWidestSpread)
      return PointWithoutLine(NoLine::kNoColumn);
    if (high != low) point->precision = Precision::kApproximate;
  }
  return point;
}

}  // namespace

SourceReader::SourceReader(const Profile& profile, SourceOptions options)
    : profile_(profile),
      catalog_(profile, std::move(options)),
      positions_(profile),
      by_function_(profile.functions.size(), kNo<SourceFunctionId>) {
  functions_.Reserve(profile.functions.size());
  by_place_.Reserve(profile.functions.size());
}

void SourceReader::ListCalls(FrameId frame_id, bool with_inlined, bool with_offsets,
                             std::vector<Call>& calls) {
  const Frame& frame = profile_.frames[frame_id];
  const Code& code = profile_.code[frame.code];
  const bool may_expand = with_inlined && code.source.inlinings != StringId::kEmpty;
  calls.clear();
  if (code.source.positions == StringId::kEmpty || (!with_offsets && !may_expand)) {
    calls.push_back({code.function, code.script});
  } else if (const auto position = positions_.Of(frame_id)) {
    AppendCalls(frame.code, *position, with_inlined, calls);
    calls.back().is_approximate = position->is_doubtful;
  } else {  // The prologue, before the first entry.
    calls.push_back({code.function, code.script,
                     positions_.TableOf(frame.code).empty() ? -1 : code.source.start, true});
  }
}

// Follows the chain of inlined calls outwards from `position`, and lists them outermost first. An
// inlined function that cannot be identified is left out, so its time goes to its caller.
void SourceReader::AppendCalls(CodeId id, PositionTable::Position position, bool with_inlined,
                               std::vector<Call>& calls) {
  constexpr int kDeepest = 256;  // A damaged table may hold a cycle.
  const Code& code = profile_.code[id];
  for (int depth = 0; position.inlining_id >= 0; ++depth) {
    const PositionTable::Inlining* inlining =
        positions_.TableOf(id).FindInlining(position.inlining_id);
    if (inlining == nullptr || depth == kDeepest) {
      calls.assign({{code.function, code.script}});
      return;
    }
    const auto index = static_cast<size_t>(inlining->function);
    const InlinedFunction callee = inlining->function < 0
                                       ? InlinedFunction{code.function, code.script}
                                   : index < code.source.inlined.size() ? code.source.inlined[index]
                                                                        : InlinedFunction();
    if (with_inlined && callee.function != kNo<FunctionId>) {
      calls.push_back({callee.function, callee.script, position.script_offset});
    } else if (const SourceFunctionId unnamed =
                   with_inlined ? DescribeUnnamed(id, inlining->function) : kNo<SourceFunctionId>;
               unnamed != kNo<SourceFunctionId>) {
      calls.push_back({code.function, code.script, position.script_offset, false, unnamed});
    }
    position = inlining->call;
  }
  calls.push_back({code.function, code.script, position.script_offset});
  std::reverse(calls.begin(), calls.end());
}

SourcePlace SourceReader::PlaceOfOffset(CodeId code, int64_t inlining_id, int64_t script_offset) {
  const auto narrow = [](int64_t value) {
    return static_cast<int32_t>(std::clamp<int64_t>(value, -1, INT32_MAX));
  };
  std::vector<Call> calls;
  AppendCalls(code, {narrow(script_offset), narrow(inlining_id)}, true, calls);
  const SourceFunctionId id = Describe(calls.back());
  return PlaceOf(id, PointOf(calls.back()));
}

SourcePlace SourceReader::PlaceOfPosition(FunctionId function, uint32_t line, uint32_t column) {
  const SourceFunctionId id = Describe(function);
  return PlaceOf(id, PointOf(function, kNo<ScriptId>, {line, column}));
}

bool SourceReader::IsStartOfScript(FunctionId function, uint32_t line, uint32_t column) {
  if (profile_.functions[function].kind != FunctionKind::kJs) return line <= 1 && column <= 1;
  const ScriptFacts& facts = catalog_.Of(function, kNo<ScriptId>).script.facts();
  return int64_t{line} - facts.line_offset <= 1 &&
         (column == 0 || int64_t{column} - facts.column_offset <= 1);
}

SourcePlace SourceReader::PlaceOf(SourceFunctionId id, const Point& point) const {
  const auto [line, column] = point.position;
  return {functions_[id], id, line != 0 ? point.file : functions_[id].file, line, column};
}

SourceReader::Point SourceReader::PointOf(FrameId frame_id, const Call& call) {
  const Frame& frame = profile_.frames[frame_id];
  if (frame.line != 0) {
    Point point = PointOf(call.function, call.script, {frame.line, frame.column});
    if (frame.is_approximate) point.precision = std::min(point.precision, Precision::kApproximate);
    return point;
  }
  if (call.script_offset >= 0) return PointOf(call);
  const Code& code = profile_.code[frame.code];
  // The outside sampler gives a tier and a script for every frame, and a line wherever V8 has one.
  if (code.label.type == StringId::kEmpty && code.tier != Tier::kNone &&
      code.script != kNo<ScriptId>)
    return PointWithoutLine(NoLine::kNotKept);
  if (code.label.type == StringId::kEmpty ||
      profile_.functions[call.function].kind != FunctionKind::kJs) {
    return PointWithoutLine(NoLine::kNotInFormat);
  }
  if (code.source.logged_script_id < 0) return PointWithoutLine(NoLine::kNotLogged);
  return call.function == code.function && call.unnamed == kNo<SourceFunctionId>
             ? PointOfOneLiner(code)
             : PointWithoutLine(NoLine::kNotKept);
}

// Places code that has no position table, which is possible if its function is all on one line.
SourceReader::Point SourceReader::PointOfOneLiner(const Code& code) {
  if (code.source.start <= 0 || code.source.end <= code.source.start)
    return PointWithoutLine(NoLine::kNotKept);
  const Point first = PointOf({code.function, code.script, code.source.start, true});
  const Point last = PointOf({code.function, code.script, code.source.end - 1});
  const bool is_one_line = first.precision != Precision::kUnplaced && first.file == last.file &&
                           first.position.line == last.position.line;
  return is_one_line ? first : PointWithoutLine(NoLine::kNotKept);
}

SourceReader::Point SourceReader::PointOf(const Call& call) {
  if (profile_.functions[call.function].kind != FunctionKind::kJs)
    return PointWithoutLine(NoLine::kNotInFormat);
  ScriptCatalog::Entry& entry = catalog_.Of(call.function, call.script);
  const auto position = entry.script.Locate(call.script_offset);
  if (!position) return PointWithoutLine(NoLine::kNoText);
  Point point = Translate(entry, *position);
  if (call.is_approximate) point.precision = std::min(point.precision, Precision::kApproximate);
  return point;
}

SourceReader::Point SourceReader::PointOf(FunctionId function, ScriptId script,
                                          LineColumn generated) {
  const Function& row = profile_.functions[function];
  if (generated.line == 0) return PointWithoutLine(NoLine::kNotInFormat);
  if (row.kind != FunctionKind::kJs)
    return {profile_.strings[row.file], generated, Precision::kExact};
  const ScriptCatalog::Entry& entry = catalog_.Of(function, script);
  return Translate(entry, entry.script.FromEngine(generated).value_or(LineColumn{1, 1}));
}

SourceReader::Point SourceReader::Translate(const ScriptCatalog::Entry& entry,
                                            LineColumn position) const {
  if (entry.map != nullptr && position.column == 0) {
    if (const auto point = TranslateWholeLine(*entry.map, position.line)) return *point;
  } else if (entry.map != nullptr) {
    if (const SourceMap::Segment* segment = entry.map->map.Find(position))
      return {entry.map->files[segment->source], segment->original, Precision::kExact};
  }
  if (entry.map_replaces_script) return PointWithoutLine(NoLine::kNoOriginal);
  const auto shown = entry.script.ToShown(position);
  if (!shown) return PointWithoutLine(NoLine::kBeforeFirstLine);
  return {entry.script.facts().url, *shown, Precision::kExact};
}

SourceFunctionId SourceReader::Describe(FunctionId id) {
  if (by_function_[id] != kNo<SourceFunctionId>) return by_function_[id];
  const Function& row = profile_.functions[id];
  const SourceFunction function{profile_.strings[row.name], profile_.strings[row.file], row.line,
                                row.column, row.kind};
  if (row.kind != FunctionKind::kJs) return by_function_[id] = Add(function);
  // Functions are mostly asked for in order, and mostly keep their places.
  if (const size_t later = Index(id) + StringPool::kPrefetchSteps;
      later < profile_.functions.size()) {
    const Function& next = profile_.functions[static_cast<FunctionId>(later)];
    by_place_.Prefetch(
        {profile_.strings[next.name], profile_.strings[next.file], next.line, next.column});
  }
  ScriptCatalog::Entry& entry = catalog_.Of(id, kNo<ScriptId>);
  return by_function_[id] = InternScripted(MapFunction(entry, function, catalog_.StartOf(id)));
}

SourceFunctionId SourceReader::InternScripted(const SourceFunction& function) {
  return by_place_.Intern({function.name, function.file, function.line, function.column},
                          [&] { return Add(function); });
}

SourceFunctionId SourceReader::Add(SourceFunction function) {
  const bool is_collector =
      function.kind == FunctionKind::kMarker && function.name == kCollectorName;
  function.category =
      is_collector ? Category::kGc : CategoryOfFunction(function.kind, function.file);
  return functions_.Add(function);
}

// Identifies an inlined function whose own record is missing, as in a log that was trimmed or began
// late. The function is assumed to be in its caller's script if each of its offsets falls on the
// start of a token there. Otherwise the result is kNo.
SourceFunctionId SourceReader::DescribeUnnamed(CodeId id, int32_t function_index) {
  auto [known, is_new] = unnamed_.try_emplace({id, function_index}, kNo<SourceFunctionId>);
  if (!is_new) return known->second;
  const Code& code = profile_.code[id];
  const std::vector<int32_t> offsets = positions_.TableOf(id).OffsetsInInlined(function_index);
  if (offsets.empty() || profile_.functions[code.function].kind != FunctionKind::kJs)
    return kNo<SourceFunctionId>;
  ScriptCatalog::Entry& entry = catalog_.Of(code.function, code.script);
  for (const int32_t offset : offsets) {
    const auto at = entry.script.Locate(offset);
    if (!at || !StartsToken(UnitsOfLine(entry, at->line), at->column - 1))
      return kNo<SourceFunctionId>;
  }
  const LineColumn start = *entry.script.Locate(*std::min_element(offsets.begin(), offsets.end()));
  const std::string_view name =
      NameBeforeParameters(UnitsOfLine(entry, start.line), start.column - 1);
  const SourceFunction function{.name = name.empty() ? "(inlined)" : Keep(name),
                                .file = entry.script.facts().url,
                                .kind = FunctionKind::kJs};
  known.value() = InternScripted(MapFunction(entry, function, start));
  return known->second;
}

// Gives `function` the name and position to show, which are the original ones where a map has them.
// `start` is its position in the script's text, or nothing if it has none or is in a wrapper.
SourceFunction SourceReader::MapFunction(ScriptCatalog::Entry& entry, SourceFunction function,
                                         std::optional<LineColumn> start) {
  if (start) {
    const LineColumn shown = entry.script.ToShown(*start).value_or(LineColumn());
    function.line = shown.line;
    function.column = shown.column;
  }
  if (entry.map == nullptr || (!start && function.line == 0)) return function;
  const bool is_anonymous = function.name == kAnonymousName;
  if (!start || (is_anonymous && start->column != 0 && *start <= entry.map->map.start())) {
    // The top level of a bundle belongs to no one source.
    if (entry.map->files.size() == 1 && !entry.map->files.front().empty())
      function.file = entry.map->files.front();
    return function;
  }
  const Point point = Translate(entry, *start);
  if (point.precision == Precision::kUnplaced) {
    if (point.cause == NoLine::kNoOriginal) function.line = function.column = 0;
    return function;
  }
  if (!is_anonymous) {
    function.name =
        Keep(OriginalName(entry.map->map, function.name, *start, UnitsOfLine(entry, start->line)));
  }
  function.file = point.file;
  function.line = point.position.line;
  function.column = point.position.column;
  return function;
}

std::string_view SourceReader::UnitsOfLine(ScriptCatalog::Entry& entry, uint32_t line) {
  if (entry.script.text() == nullptr) return {};
  auto [at, is_new] = line_units_.try_emplace({reinterpret_cast<uintptr_t>(&entry), line});
  if (is_new) at.value() = OneBytePerUnit(entry.script.text()->Line(line));
  return at->second;
}

}  // namespace tickscope::internal
