#include "v8_report/labels.h"

#include <fmt/core.h>

#include "base/text/unicode.h"

namespace tickscope::internal {

ReportSection SectionOf(const Profile& profile, const Code& code) {
  if (code.label.type != StringId::kEmpty) return ReportSection::kJavaScript;
  switch (profile.functions[code.function].kind) {
    case FunctionKind::kLibrary:
      return ReportSection::kLibrary;
    case FunctionKind::kNative:
      return ReportSection::kCpp;
    case FunctionKind::kUnknown:
      return ReportSection::kUnknown;
    case FunctionKind::kMarker:
      return ReportSection::kMarker;
    default:
      return ReportSection::kJavaScript;
  }
}

std::string_view TypeOf(const Profile& profile, const Code& code) {
  if (code.label.type != StringId::kEmpty) return profile.strings[code.label.type];
  const FunctionKind kind = profile.functions[code.function].kind;
  return kind == FunctionKind::kRegExp    ? "RegExp"
         : kind == FunctionKind::kBuiltin ? "Builtin"
                                          : "JS";
}

std::string NameOf(const Profile& profile, const Code& code) {
  if (code.label.type != StringId::kEmpty || code.label.name != StringId::kEmpty)
    return std::string(profile.strings[code.label.name]);
  const Function& function = profile.functions[code.function];
  if (function.kind == FunctionKind::kLibrary && function.file != StringId::kEmpty)
    return std::string(profile.strings[function.file]);
  const std::string_view name = profile.strings[function.name];
  if (!IsScripted(function.kind) || (function.file == StringId::kEmpty && function.line == 0))
    return std::string(name);
  return fmt::format("{} {}:{}:{}", name == kAnonymousName ? "" : name,
                     profile.strings[function.file], function.line, function.column);
}

std::string_view MarkerOf(const Code& code) {
  constexpr std::array<std::string_view, kTierNames.size()> kByTier = {"", "~", "^", "+", "*"};
  if (code.label.type == StringId::kEmpty) return kByTier[Index(code.tier)];
  return {&code.label.marker, code.label.marker == '\0' ? 0U : 1U};
}

std::string LabelOf(const Profile& profile, const Code& code) {
  const ReportSection section = SectionOf(profile, code);
  if (section == ReportSection::kUnknown) return "UNKNOWN";
  const bool has_sfi_name = code.label.sfi_name != StringId::kEmpty;
  const std::string other_name = has_sfi_name ? "" : NameOf(profile, code);
  const std::string_view name =
      has_sfi_name ? profile.strings[code.label.sfi_name] : std::string_view(other_name);
  if (section != ReportSection::kJavaScript) return std::string(name);
  const bool is_anonymous =
      IsScripted(profile.functions[code.function].kind) && (name.empty() || name.front() == ' ');
  const std::string_view type = TypeOf(profile, code);
  const std::string_view prefix = is_anonymous ? "<anonymous>" : "";
  std::string label;
  label.reserve(type.size() + 3 + prefix.size() + name.size());
  label.append(type).append(": ").append(MarkerOf(code)).append(prefix).append(name);
  return label;
}

bool Utf16Less(std::string_view a, std::string_view b) {
  // In UTF-16, a character above U+FFFF starts with a surrogate, and so sorts before U+E000.
  const auto rank = [](char32_t c) { return c >= 0xe000 && c <= 0xffff ? c + 0x200000 : c; };
  while (!a.empty() && !b.empty() && a.front() == b.front() && (a.front() & 0x80) == 0) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  while (!a.empty() && !b.empty()) {
    const char32_t first = rank(TakeCodePoint(a));
    const char32_t second = rank(TakeCodePoint(b));
    if (first != second) return first < second;
  }
  return !b.empty();
}

}  // namespace tickscope::internal
