#include "view/sources.h"

#include <algorithm>

#include "source/maps/original_name.h"

namespace tickscope::internal {
namespace {

// A machine frame returns to the instruction after the call, which may start the next statement.
// An interpreted frame stays on the call's own bytecode.
uint64_t RunningOffset(const Frame& frame, const Code& code) {
  const bool is_past_call = frame.is_caller && code.tier != Tier::kInterpreted && frame.offset > 0;
  return frame.offset - (is_past_call ? 1 : 0);
}

Sources::Point PointWithoutLine(NoLine cause) { return {.cause = cause}; }

// Without a column, a generated line says something only if its segments come from a few
// neighbouring lines. Nothing if it has no original at all.
std::optional<Sources::Point> TranslateWholeLine(const PlacedMap& placed, uint32_t line) {
  constexpr uint32_t kWidestSpread = 3;
  std::optional<Sources::Point> point;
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

Sources::Sources(const Profile& profile, const Filter& filter)
    : profile_(profile),
      expand_inlined_(filter.expand_inlined),
      catalog_(profile, filter.sources),
      tables_(profile.code.size()),
      by_function_(profile.functions.size()) {}

const PositionTable& Sources::TableOf(CodeId code) {
  std::unique_ptr<PositionTable>& table = tables_[Index(code)];
  if (!table) {
    const SourceInfo& source = profile_.code[code].source;
    table = std::make_unique<PositionTable>(profile_.strings[source.positions],
                                            profile_.strings[source.inlinings]);
    if (profile_.code[code].tier == Tier::kMidTier) table->DoubtPeeledLoops();
  }
  return *table;
}

void Sources::ListCalls(FrameId frame_id, bool with_offsets, std::vector<Call>& calls) {
  const Frame& frame = profile_.frames[frame_id];
  const Code& code = profile_.code[frame.code];
  const bool may_expand = expand_inlined_ && code.source.inlinings != StringId::kEmpty;
  calls.clear();
  if (code.source.positions == StringId::kEmpty || (!with_offsets && !may_expand)) {
    calls.push_back({code.function, code.script});
  } else if (const auto position = TableOf(frame.code).At(RunningOffset(frame, code))) {
    AppendCalls(frame.code, *position, calls);
    calls.back().is_approximate = position->is_doubtful;
  } else {  // The prologue, before the first entry.
    calls.push_back(
        {code.function, code.script, TableOf(frame.code).empty() ? -1 : code.source.start, true});
  }
}

// A call of a function that cannot be found is left to its caller.
void Sources::AppendCalls(CodeId id, PositionTable::Position position, std::vector<Call>& calls) {
  constexpr int kDeepest = 256;  // A damaged table may hold a cycle.
  const Code& code = profile_.code[id];
  for (int depth = 0; position.inlining_id >= 0; ++depth) {
    const PositionTable::Inlining* inlining = TableOf(id).FindInlining(position.inlining_id);
    if (inlining == nullptr || depth == kDeepest) {
      calls.assign({{code.function, code.script}});
      return;
    }
    const auto index = static_cast<size_t>(inlining->function);
    const InlinedFunction callee = inlining->function < 0
                                       ? InlinedFunction{code.function, code.script}
                                   : index < code.source.inlined.size() ? code.source.inlined[index]
                                                                        : InlinedFunction();
    if (expand_inlined_ && callee.function != kNo<FunctionId>) {
      calls.push_back({callee.function, callee.script, position.script_offset});
    } else if (Described* unnamed =
                   expand_inlined_ ? DescribeUnnamed(id, inlining->function) : nullptr) {
      calls.push_back({code.function, code.script, position.script_offset, false, unnamed});
    }
    position = inlining->call;
  }
  calls.push_back({code.function, code.script, position.script_offset});
  std::reverse(calls.begin(), calls.end());
}

Sources::Call Sources::CallAt(CodeId code, int64_t inlining_id, int64_t script_offset) {
  const auto narrow = [](int64_t value) {
    return static_cast<int32_t>(std::clamp<int64_t>(value, -1, INT32_MAX));
  };
  std::vector<Call> calls;
  AppendCalls(code, {narrow(script_offset), narrow(inlining_id)}, calls);
  return calls.back();
}

Sources::Point Sources::PointOf(FrameId frame_id, const Call& call) {
  const Frame& frame = profile_.frames[frame_id];
  if (frame.line != 0) return PointOf(call.function, {frame.line, frame.column});
  if (call.script_offset >= 0) return PointOf(call);
  const Code& code = profile_.code[frame.code];
  if (code.label.type == StringId::kEmpty ||
      profile_.functions[call.function].kind != FunctionKind::kJs) {
    return PointWithoutLine(NoLine::kNotInFormat);
  }
  if (code.source.logged_script_id < 0) return PointWithoutLine(NoLine::kNotLogged);
  return call.function == code.function && call.unnamed == nullptr
             ? PointOfOneLiner(code)
             : PointWithoutLine(NoLine::kNotKept);
}

// A function that starts and ends on one line needs no table.
Sources::Point Sources::PointOfOneLiner(const Code& code) {
  if (code.source.start <= 0 || code.source.end <= code.source.start)
    return PointWithoutLine(NoLine::kNotKept);
  const Point first = PointOf({code.function, code.script, code.source.start, true});
  const Point last = PointOf({code.function, code.script, code.source.end - 1});
  const bool is_one_line = first.precision != Precision::kUnplaced && first.file == last.file &&
                           first.position.line == last.position.line;
  return is_one_line ? first : PointWithoutLine(NoLine::kNotKept);
}

Sources::Point Sources::PointOf(const Call& call) {
  if (profile_.functions[call.function].kind != FunctionKind::kJs)
    return PointWithoutLine(NoLine::kNotInFormat);
  ScriptCatalog::Entry& entry = catalog_.Of(call.function, call.script);
  const auto position = entry.script.Locate(call.script_offset);
  if (!position) return PointWithoutLine(NoLine::kNoText);
  Point point = Translate(entry, *position);
  if (call.is_approximate) point.precision = std::min(point.precision, Precision::kApproximate);
  return point;
}

Sources::Point Sources::PointOf(FunctionId function, LineColumn generated) {
  const Function& row = profile_.functions[function];
  if (generated.line == 0) return PointWithoutLine(NoLine::kNotInFormat);
  if (row.kind != FunctionKind::kJs)
    return {profile_.strings[row.file], generated, Precision::kExact};
  const ScriptCatalog::Entry& entry = catalog_.Of(function, kNo<ScriptId>);
  return Translate(entry, entry.script.Unwrap(generated).value_or(LineColumn{1, 1}));
}

Sources::Point Sources::Translate(const ScriptCatalog::Entry& entry, LineColumn position) const {
  if (entry.map != nullptr && position.column == 0) {
    if (const auto point = TranslateWholeLine(*entry.map, position.line)) return *point;
  } else if (entry.map != nullptr) {
    if (const SourceMap::Segment* segment = entry.map->map.Find(position))
      return {entry.map->files[segment->source], segment->original, Precision::kExact};
  }
  if (entry.map_replaces_script) return PointWithoutLine(NoLine::kNoOriginal);
  return {entry.script.facts().url, position, Precision::kExact};
}

Sources::Described& Sources::Describe(FunctionId id) {
  if (by_function_[id] != nullptr) return *by_function_[id];
  const Function& row = profile_.functions[id];
  ViewFunction function{profile_.strings[row.name], profile_.strings[row.file], row.line,
                        row.column, row.kind};
  if (row.kind == FunctionKind::kJs) {
    by_function_[id] = &InternScripted(catalog_.Of(id, kNo<ScriptId>), function);
  } else {
    function.category = CategoryOfFunction(function.kind, function.file);
    by_function_[id] = &described_.emplace_back(Described{function});
  }
  return *by_function_[id];
}

Sources::Described& Sources::InternScripted(ScriptCatalog::Entry& entry,
                                            const ViewFunction& generated) {
  ViewFunction function = MapFunction(entry, generated);
  Described*& shared = by_place_[{function.name, function.file, function.line, function.column}];
  if (shared == nullptr) {
    function.category = CategoryOfFunction(function.kind, function.file);
    shared = &described_.emplace_back(Described{function});
  }
  return *shared;
}

// A log that was trimmed, or began late, can lack the record that names an inlined function and its
// script. That is taken to be the caller's if every offset falls on the start of a token there.
Sources::Described* Sources::DescribeUnnamed(CodeId id, int32_t function_index) {
  auto [known, is_new] = unnamed_.try_emplace({id, function_index});
  if (!is_new) return known->second;
  const Code& code = profile_.code[id];
  const std::vector<int32_t> offsets = TableOf(id).OffsetsInInlined(function_index);
  if (offsets.empty() || profile_.functions[code.function].kind != FunctionKind::kJs)
    return nullptr;
  ScriptCatalog::Entry& entry = catalog_.Of(code.function, code.script);
  for (const int32_t offset : offsets) {
    const auto at = entry.script.Locate(offset);
    if (!at || !StartsToken(UnitsOfLine(entry, at->line), at->column - 1)) return nullptr;
  }
  const LineColumn start = *entry.script.Locate(*std::min_element(offsets.begin(), offsets.end()));
  const std::string_view name =
      NameBeforeParameters(UnitsOfLine(entry, start.line), start.column - 1);
  const LineColumn wrapped = entry.script.Wrap(start);
  known.value() = &InternScripted(
      entry, {name.empty() ? "(inlined)" : strings_[strings_.Intern(name)],
              entry.script.facts().url, wrapped.line, wrapped.column, FunctionKind::kJs});
  return known->second;
}

ViewFunction Sources::MapFunction(ScriptCatalog::Entry& entry, ViewFunction function) {
  const auto unwrapped = entry.script.Unwrap({function.line, function.column});
  if (unwrapped) function.column = unwrapped->column;
  if (entry.map == nullptr || function.line == 0) return function;
  const bool is_anonymous = function.name == kAnonymousName;
  if (!unwrapped || (is_anonymous && *unwrapped == LineColumn{1, 1})) {
    // The top level of a bundle belongs to no one source.
    if (entry.map->files.size() == 1 && !entry.map->files.front().empty())
      function.file = entry.map->files.front();
    return function;
  }
  const Point point = Translate(entry, *unwrapped);
  if (point.precision == Precision::kUnplaced) {
    if (point.cause == NoLine::kNoOriginal) function.line = function.column = 0;
    return function;
  }
  if (!is_anonymous) {
    function.name = strings_[strings_.Intern(OriginalName(entry.map->map, function.name, *unwrapped,
                                                          UnitsOfLine(entry, unwrapped->line)))];
  }
  function.file = point.file;
  function.line = point.position.line;
  function.column = point.position.column;
  return function;
}

std::string_view Sources::UnitsOfLine(ScriptCatalog::Entry& entry, uint32_t line) {
  if (entry.script.text() == nullptr) return {};
  auto [at, is_new] = line_units_.try_emplace({reinterpret_cast<uintptr_t>(&entry), line});
  if (is_new) at.value() = OneBytePerUnit(entry.script.text()->Line(line));
  return at->second;
}

}  // namespace tickscope::internal
