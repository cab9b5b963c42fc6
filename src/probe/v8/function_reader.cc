#include "probe/v8/function_reader.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>

namespace tickscope::internal {
namespace {

constexpr uint32_t kLongestName = 4096;
constexpr uint32_t kLongestScript = 128 << 20;

// The fields of a Script, which are the same in all the versions of layout.cc.
constexpr int kScriptSource = 8, kScriptName = 16, kScriptLineOffset = 24, kScriptColumnOffset = 32,
              kScriptId = 64, kScriptMaker = 72, kScriptSourceUrl = 112;

struct NameAndStart {
  std::string name;
  int32_t start = 0;
};

// A compiled function keeps its name and its place in its ScopeInfo. That is a list of words in
// which the flags, the first of them, say which optional parts there are.
std::optional<NameAndStart> ReadScope(const Heap& heap, Tagged scope) {
  constexpr uint32_t kHasClassVariable = 1 << 10, kHasName = 3 << 12, kHasInferredName = 1 << 14;
  constexpr int32_t kMostListedNames = 74;  // More are kept in a table, which takes one word.
  const V8Layout& layout = heap.layout();
  const auto word = [&](int64_t index) { return heap.Field(scope, 8 + 8 * index); };
  const auto flags =
      static_cast<uint32_t>(layout.scope_starts_with_positions ? word(0) : word(0) >> 32);
  const int64_t variables = SmallInteger(word(2)).value_or(-1);
  if (variables < 0) return std::nullopt;
  // Only a module's ScopeInfo has the count of its exports before the variables, and it has no
  // name.
  constexpr uint32_t kScopeTypeBits = 15, kModuleScope = 5;
  if (layout.scope_starts_with_positions && (flags & kScopeTypeBits) == kModuleScope)
    return NameAndStart();

  int64_t at = layout.first_scope_variable + (variables > kMostListedNames ? 1 : variables) +
               variables + ((flags & kHasClassVariable) != 0 ? 1 : 0);
  NameAndStart found;
  for (const auto& [flag, words] : {std::pair(kHasName, 2), std::pair(kHasInferredName, 1)}) {
    if ((flags & flag) == 0) continue;
    // In place of a name that it lacks, it has a small integer or `undefined`.
    constexpr int kOddballType = 131;
    if (const Tagged name = word(at);
        found.name.empty() && !SmallInteger(name) && heap.TypeOf(name) != kOddballType) {
      std::optional<std::string> text = heap.String(name, kLongestName);
      if (!text) return std::nullopt;
      found.name = std::move(*text);
    }
    at += words;
  }
  found.start = SmallInteger(word(layout.scope_starts_with_positions ? 3 : at)).value_or(INT32_MIN);
  if (found.start == INT32_MIN) return std::nullopt;
  return found;
}

}  // namespace

Tagged FunctionReader::SharedOf(Tagged closure) const {
  const V8Layout& layout = heap_.layout();
  int type = heap_.TypeOf(closure);
  if (type < 0) type = heap_.TypeOf(closure = heap_.Forwarded(closure));
  if (type < layout.type.first_closure || type > layout.type.last_closure) return kNoValue;
  return heap_.Field(closure, layout.closure_shared);
}

// In V8 11, a function that a debugger has seen points to a DebugInfo, which holds the script.
Tagged FunctionReader::ScriptOf(Tagged shared) const {
  constexpr int kDebugInfoScript = 24;
  const Tagged script = heap_.Field(shared, heap_.layout().shared.script);
  if (heap_.TypeOf(script) == heap_.layout().type.script) return script;
  if (heap_.layout().version > 1103) return kNoValue;
  const Tagged inner = heap_.Field(script, kDebugInfoScript);
  return heap_.TypeOf(inner) == heap_.layout().type.script ? inner : kNoValue;
}

std::optional<LiveFunction> FunctionReader::Read(Tagged shared) {
  constexpr size_t kMostKnown = 100'000;
  const V8Layout& layout = heap_.layout();
  const size_t script_word = layout.shared.script / 8;
  const std::vector<Tagged> words = heap_.Words(shared, script_word + 3);
  if (words.empty()) return std::nullopt;
  // The collector may since have put another function, and even another script, at the same
  // address. But no two have the same script id and the same number, which ends the second word
  // after the script.
  Known read{words[layout.shared.name_or_scope / 8], heap_.Field(words[script_word], kScriptId),
             words[script_word + 2] >> 32};
  if (const auto known = functions_.find(shared);
      known != functions_.end() && known->second.scope == read.scope &&
      known->second.script_id == read.script_id && known->second.number == read.number)
    return known->second.function;
  if (heap_.TypeOf(shared) != layout.type.shared_function) return std::nullopt;

  if (const Tagged script = ScriptOf(shared); script != kNoValue) {
    LiveScript* live = ReadScript(script);
    const auto scope = heap_.TypeOf(read.scope) == layout.type.scope_info
                           ? ReadScope(heap_, read.scope)
                           : std::nullopt;
    if (live == nullptr || !scope) return std::nullopt;
    const LineColumn start = Locate(*live, std::max(scope->start, 0));
    const Profile& profile = builder_.profile();
    read.function = {builder_.InternFunction(
                         FunctionKind::kJs, scope->name.empty() ? kAnonymousName : scope->name,
                         profile.strings[profile.scripts[live->id].url], start.line, start.column),
                     live, std::max(scope->start, 0)};
  }
  if (functions_.size() == kMostKnown) functions_.clear();
  return (functions_[shared] = read).function;
}

LiveScript* FunctionReader::ReadScript(Tagged script) {
  const std::optional<int32_t> id = SmallInteger(heap_.Field(script, kScriptId));
  const std::optional<int32_t> line_offset = SmallInteger(heap_.Field(script, kScriptLineOffset));
  const std::optional<int32_t> column_offset =
      SmallInteger(heap_.Field(script, kScriptColumnOffset));
  if (!id || !line_offset || !column_offset) return nullptr;
  if (const auto known = scripts_.find(*id); known != scripts_.end()) return known->second.get();

  // The text is read again if it moved meanwhile, because its old place may have been overwritten.
  const Tagged source = heap_.Field(script, kScriptSource);
  std::optional<std::string> text = heap_.String(source, kLongestScript);
  const std::string url = UrlOf(script, text ? *text : std::string_view());
  if (heap_.Field(script, kScriptSource) != source ||
      SmallInteger(heap_.Field(script, kScriptId)) != id)
    return nullptr;
  // A collection has moved the text, and has not yet told the script.
  if (!text && heap_.TypeOf(source) < 0) return nullptr;

  Profile& profile = builder_.profile();
  Script row{.url = builder_.Intern(url),
             .logged_id = *id,
             .line_offset = *line_offset,
             .column_offset = *column_offset};
  auto live = std::make_unique<LiveScript>();
  if (text) {
    text_bytes_ += text->size();
    row.source = profile.strings.Adopt(std::move(*text));
    live->lines.emplace(profile.strings[row.source], false);
  }
  live->id = profile.scripts.Add(row);
  return (scripts_[*id] = std::move(live)).get();
}

// Code from eval or `new Function` is named after the script that made it, so that it counts for
// that script's package. A checksum tells such scripts apart, and is the same in every run.
std::string FunctionReader::UrlOf(Tagged script, std::string_view text) const {
  constexpr int kMostMakers = 8;
  for (int makers = 0; makers < kMostMakers && script != kNoValue; ++makers) {
    for (const int field : {kScriptSourceUrl, kScriptName}) {
      std::string name = heap_.String(heap_.Field(script, field), kLongestName).value_or("");
      if (name.empty()) continue;
      if (makers == 0) return name;
      const uint64_t checksum =
          crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
      return fmt::format("{} (eval {:06x})", name, checksum & 0xffffff);
    }
    const Tagged maker = heap_.Field(script, kScriptMaker);
    script =
        heap_.TypeOf(maker) == heap_.layout().type.shared_function ? ScriptOf(maker) : kNoValue;
  }
  return {};
}

// Gives the line and column that V8's stack traces would.
LineColumn FunctionReader::Locate(LiveScript& script, int32_t offset) const {
  const std::optional<LineColumn> place =
      script.lines && offset >= 0 ? script.lines->Locate(offset) : std::nullopt;
  if (!place) return {};
  const Script& row = builder_.profile().scripts[script.id];
  const int64_t line = int64_t{place->line} + row.line_offset;
  const int64_t column = int64_t{place->column} + (place->line == 1 ? row.column_offset : 0);
  if (line < 1) return {};
  return {static_cast<uint32_t>(line), static_cast<uint32_t>(std::max<int64_t>(column, 1))};
}

FrameId FunctionReader::FrameAt(const LiveFunction& function, Tier tier,
                                PositionTable::Position position, bool is_inlined) {
  const LineColumn place = Locate(*function.script, position.script_offset);
  return builder_.InternFrame({.code = builder_.InternCode(function.id, tier, function.script->id),
                               .is_inlined = is_inlined,
                               .is_approximate = position.is_doubtful,
                               .line = place.line,
                               .column = place.column});
}

}  // namespace tickscope::internal
