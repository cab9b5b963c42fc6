#include "source/loaded_script.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "model/declared_name.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kNodeWrapper =
    "(function (exports, require, module, __filename, __dirname) { ";
constexpr std::string_view kNodeWrapperEnd = "\n});";

// A function that a loader puts around each module, starting on the module's first line.
struct ModuleWrapper {
  std::string_view start;
  std::string_view end_of_head;  // Jest's parameters depend on its configuration.
  std::string_view closing;      // On a line of its own after the module.
};
constexpr ModuleWrapper kModuleWrappers[] = {
    {kNodeWrapper, ") { ", "});"},
    {R"(({"Object.<anonymous>":function()", "){", "}});"},
};

// Removes a known wrapper from both ends of a logged text. Returns the length of its head in UTF-16
// units, or 0 if there is none.
uint32_t RemoveWrapper(std::string_view& text, bool is_escaped) {
  constexpr size_t kLongestHead = 1000;
  const std::string_view start = text.substr(0, kLongestHead);
  for (const ModuleWrapper& wrapper : kModuleWrappers) {
    const size_t at = start.find(wrapper.end_of_head);
    if (at == std::string_view::npos) continue;
    const std::string_view logged_head = start.substr(0, at + wrapper.end_of_head.size());
    const std::string head = ScriptText(logged_head, is_escaped).Decode();
    if (!head.starts_with(wrapper.start)) continue;
    text.remove_prefix(logged_head.size());
    const std::string closing = (is_escaped ? "\\n" : "\n") + std::string(wrapper.closing);
    if (text.ends_with(closing)) text.remove_suffix(closing.size());
    return static_cast<uint32_t>(OneBytePerUnit(head).size());
  }
  return 0;
}

uint32_t AtLeastOne(int64_t number) {
  return static_cast<uint32_t>(std::clamp<int64_t>(number, 1, INT32_MAX));
}

// V8 6.3 and earlier cut a log record off after this many bytes, so a logged text that is no longer
// than this may be incomplete.
constexpr size_t kOldRecordBytes = 2048;

}  // namespace

LoadedScript::LoadedScript(ScriptFacts facts, const SourceOptions& options)
    : facts_(std::move(facts)) {
  LoadText(options);
  // V8's stack traces leave out the offsets of a script that names itself.
  if (!has_offsets() || !DeclaredScriptName(facts_.logged_text, facts_.is_escaped).empty()) return;
  shown_line_offset_ = facts_.line_offset;
  // A wrapped module starts its file, whatever column offset was meant to make up for the wrapper.
  if (wrapper_units_ == 0) shown_column_offset_ = facts_.column_offset;
}

void LoadedScript::LoadText(const SourceOptions& options) {
  UseLoggedText();
  if (facts_.is_built_in) return;
  if (text_ && (facts_.logged_text.size() > kOldRecordBytes || facts_.is_escaped || has_offsets() ||
                AgreesWithLandmarks())) {
    return;
  }
  auto file = ReadLocalFile(facts_.location, options);
  if (!file || UseFile(std::move(*file))) return;
  differs_from_disk_ = true;
  file_.reset();
  UseLoggedText();
}

void LoadedScript::UseLoggedText() {
  std::string_view text = facts_.logged_text;
  wrapper_units_ = text.empty() && facts_.engine_wraps_modules
                       ? kNodeWrapper.size()
                       : RemoveWrapper(text, facts_.is_escaped);
  text_.reset();
  if (!text.empty()) text_.emplace(text, facts_.is_escaped);
}

// Takes `file` as the script's text, and returns whether it agrees with the profile. Some engine
// versions skip a byte-order mark or a #! line and others do not, so both readings are tried.
bool LoadedScript::UseFile(std::string file) {
  file_ = std::make_unique<std::string>(std::move(file));
  const std::string_view whole = *file_;
  const size_t ignorable = whole.starts_with(kByteOrderMark) ? kByteOrderMark.size()
                           : whole.starts_with("#!") ? std::min(whole.size(), whole.find('\n'))
                                                     : 0;
  for (const size_t skipped : {size_t{0}, ignorable}) {
    text_.emplace(whole.substr(skipped), false);
    // A CPU profile does not say whether it is from a Node that wraps modules.
    if (AgreesWithLandmarks() && PositionsFit(facts_.profiled, *text_, kNodeWrapper.size()))
      return true;
  }
  return false;
}

bool LoadedScript::AgreesWithLandmarks() {
  // The module's outermost function ends inside the wrapper's closing text, past the file's end.
  const int64_t slack = wrapper_units_ == 0 ? 0 : kNodeWrapperEnd.size();
  return AllOf(facts_.landmarks, [&](const auto& landmark) {
    const auto position = FromEngine(landmark.position);
    return Locate(std::max(landmark.end, slack) - slack) &&
           (!position || Locate(landmark.start) == position);
  });
}

std::optional<LineColumn> LoadedScript::Locate(int64_t script_offset) {
  if (!text_ || script_offset < 0) return std::nullopt;
  return text_->Locate(std::max<int64_t>(0, script_offset - wrapper_units_));
}

std::optional<LineColumn> LoadedScript::FromEngine(LineColumn position) const {
  const int64_t line = int64_t{position.line} - facts_.line_offset;
  if (position.line == 0 || line < 1) return std::nullopt;
  if (line != 1 || position.column == 0) return LineColumn{AtLeastOne(line), position.column};
  const int64_t column = int64_t{position.column} - facts_.column_offset - wrapper_units_;
  if (column < 1) return std::nullopt;
  return LineColumn{1, AtLeastOne(column)};
}

std::optional<LineColumn> LoadedScript::ToShown(LineColumn position) const {
  const int64_t line = int64_t{position.line} + shown_line_offset_;
  if (line < 1) return std::nullopt;
  if (position.line == 1 && position.column != 0)
    position.column = AtLeastOne(int64_t{position.column} + shown_column_offset_);
  return LineColumn{AtLeastOne(line), position.column};
}

std::optional<LineColumn> LoadedScript::DeclaredEndOfWrapper() const {
  if (facts_.line_offset < 0) return LineColumn{AtLeastOne(1 - int64_t{facts_.line_offset}), 1};
  if (facts_.column_offset >= 0) return std::nullopt;
  return LineColumn{1, AtLeastOne(1 - int64_t{facts_.column_offset} - wrapper_units_)};
}

}  // namespace tickscope::internal
