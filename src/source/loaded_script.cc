#include "source/loaded_script.h"

#include <algorithm>
#include <utility>

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kNodeWrapper =
    "(function (exports, require, module, __filename, __dirname) { ";
constexpr std::string_view kEscapedNodeWrapper =
    R"((function (exports\x2C require\x2C module\x2C __filename\x2C __dirname) { )";
constexpr std::string_view kNodeWrapperEnd = "\n});";

// V8 6.3 and earlier cut a log record off after this many bytes, so a logged text that is no longer
// than this may be incomplete.
constexpr size_t kOldRecordBytes = 2048;

}  // namespace

LoadedScript::LoadedScript(ScriptFacts facts, const SourceOptions& options)
    : facts_(std::move(facts)) {
  UseLoggedText();
  if (facts_.is_built_in) return;
  if (text_ &&
      (facts_.logged_text.size() > kOldRecordBytes || facts_.is_escaped || AgreesWithLandmarks())) {
    return;
  }
  auto file = ReadLocalFile(facts_.url, options);
  if (!file || UseFile(std::move(*file))) return;
  has_changed_on_disk_ = true;
  file_.reset();
  UseLoggedText();
}

void LoadedScript::UseLoggedText() {
  std::string_view text = facts_.logged_text;
  const bool is_wrapped =
      text.empty() ? facts_.engine_wraps_modules
                   : ConsumePrefix(text, facts_.is_escaped ? kEscapedNodeWrapper : kNodeWrapper);
  wrapper_units_ = is_wrapped ? kNodeWrapper.size() : 0;
  const std::string_view end = facts_.is_escaped ? "\\n});" : kNodeWrapperEnd;
  if (is_wrapped && text.ends_with(end)) text.remove_suffix(end.size());
  text_.reset();
  if (!text.empty()) text_.emplace(text, facts_.is_escaped);
}

// Takes `file` as the script's text, and returns whether it agrees with the landmarks. Some engine
// versions skip a byte-order mark or a #! line and others do not, so both readings are tried.
bool LoadedScript::UseFile(std::string file) {
  file_ = std::make_unique<std::string>(std::move(file));
  const std::string_view whole = *file_;
  const size_t ignorable = whole.starts_with(kByteOrderMark) ? kByteOrderMark.size()
                           : whole.starts_with("#!") ? std::min(whole.size(), whole.find('\n'))
                                                     : 0;
  for (const size_t skipped : {size_t{0}, ignorable}) {
    text_.emplace(whole.substr(skipped), false);
    if (AgreesWithLandmarks()) return true;
  }
  return false;
}

bool LoadedScript::AgreesWithLandmarks() {
  // The module's outermost function ends inside the wrapper's closing text, past the file's end.
  const int64_t slack = wrapper_units_ == 0 ? 0 : kNodeWrapperEnd.size();
  return AllOf(facts_.landmarks, [&](const auto& landmark) {
    const auto position = Unwrap(landmark.position);
    return Locate(std::max(landmark.end, slack) - slack) &&
           (!position || Locate(landmark.start) == position);
  });
}

std::optional<LineColumn> LoadedScript::Locate(int64_t script_offset) {
  if (!text_ || script_offset < 0) return std::nullopt;
  return text_->Locate(std::max<int64_t>(0, script_offset - wrapper_units_));
}

std::optional<LineColumn> LoadedScript::Unwrap(LineColumn position) const {
  if (position.line != 1 || position.column == 0) return position;
  if (position.column <= wrapper_units_) return std::nullopt;
  return LineColumn{1, position.column - wrapper_units_};
}

}  // namespace tickscope::internal
