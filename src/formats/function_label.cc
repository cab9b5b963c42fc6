#include "formats/function_label.h"

#include <fmt/core.h>

#include "base/lists.h"
#include "base/text/strings.h"
#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

bool StartsWithPercentEscape(std::string_view text) {
  const auto is_hex = [](char c) { return IsDigit(c) || (c >= 'A' && c <= 'F'); };
  return text.size() >= 3 && text[0] == '%' && is_hex(text[1]) && is_hex(text[2]);
}

// Writes unprintable characters as %XX. The ASCII characters in `first` are also escaped at the
// start of the text, and those in `anywhere` wherever they are.
std::string PercentEscape(std::string_view text, std::string_view first,
                          std::string_view anywhere) {
  std::string escaped;
  while (!text.empty()) {
    const std::string_view rest = text;
    const char32_t c = TakeCodePoint(text);
    const std::string_view bytes = rest.substr(0, rest.size() - text.size());
    // JavaScript's regular expressions, and so speedscope, end a line at U+2028 and U+2029.
    const bool is_plain = c < 0x7f ? c >= ' ' && !StartsWithPercentEscape(rest) &&
                                         !Contains(anywhere, bytes) &&
                                         !(escaped.empty() && Contains(first, bytes))
                                   : c != 0x2028 && c != 0x2029 && Printable(bytes) == bytes;
    if (is_plain) {
      escaped += bytes;
      continue;
    }
    for (char byte : bytes) escaped += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return escaped;
}

std::string PercentUnescape(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const bool is_escape = StartsWithPercentEscape(text);
    plain += is_escape ? static_cast<char>(ParseHex(text.substr(1, 2)).value_or(0)) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return plain;
}

// At the start of a line, a name must not look like indentation, JSON or a comment.
std::string EscapedName(std::string_view name) {
  return PercentEscape(name,
                       name.starts_with("# ")   ? "#"
                       : name.starts_with("[{") ? "["
                                                : " {",
                       ";");
}

std::string EscapedFile(std::string_view file) { return PercentEscape(file, "", ";("); }

void TakeKind(std::string_view& label, LabelledFunction& function) {
  const size_t open = label.rfind(" [");
  if (open == std::string_view::npos || !label.ends_with(']')) return;
  const auto kind =
      FromName<FunctionKind>(kFunctionKindNames, label.substr(open + 2, label.size() - open - 3));
  if (!kind) return;
  function.kind = *kind;
  function.states_kind = true;
  label = label.substr(0, open);
}

// Removes " (file:line:column)" from the end of `label`. A C++ name can end in parentheses too, so
// they count as a place only if they hold a line number or the label states its kind.
void TakePlace(std::string_view& label, LabelledFunction& function) {
  const size_t open = label.rfind(" (");
  if (open == std::string_view::npos || !label.ends_with(')')) return;
  std::string_view place = label.substr(open + 2, label.size() - open - 3);
  const auto last = TakeColonNumber(place);
  if (!last && !function.states_kind) return;
  const auto line = last ? TakeColonNumber(place) : std::nullopt;
  function.line = line.value_or(last.value_or(0));
  function.column = line ? last.value_or(0) : 0;
  function.file = PercentUnescape(place);
  label = label.substr(0, open);
}

FunctionKind KindFromName(std::string_view name) {
  if (StateOfMarker(name) || name == kTruncatedName) return FunctionKind::kMarker;
  if (name == kUnknownName || name == "[unknown]") return FunctionKind::kUnknown;
  return Contains(name, "::") ? FunctionKind::kNative : FunctionKind::kJs;
}

bool NamesFunction(std::string_view label, const SourceFunction& function) {
  const LabelledFunction parsed = ParseFunctionLabel(label);
  return parsed.name == function.name && parsed.file == function.file &&
         parsed.line == function.line && parsed.column == function.column &&
         parsed.kind == function.kind && !parsed.is_from_perf;
}

// Readers of folded stacks trim lines, and flamegraph.pl takes "name 12 3" for two counts and
// "name_[k]" for a marked name.
bool EndsSafely(std::string_view label) {
  if (label.size() >= 4 && label.substr(label.size() - 4).starts_with("_[")) return false;
  const size_t last = label.find_last_not_of("0123456789.");
  return last != std::string_view::npos && label[last] != ' ' && !label.ends_with(',');
}

}  // namespace

std::optional<uint32_t> TakeColonNumber(std::string_view& text) {
  const size_t colon = text.find_last_not_of("0123456789");
  if (colon == std::string_view::npos || text[colon] != ':') return std::nullopt;
  const auto number = ParseInteger(text.substr(colon + 1));
  if (!number || *number > UINT32_MAX) return std::nullopt;
  text = text.substr(0, colon);
  return *number;
}

LabelledFunction ParseFunctionLabel(std::string_view label) {
  LabelledFunction function;
  TakeKind(label, function);
  TakePlace(label, function);
  function.name = PercentUnescape(label);
  if (function.states_kind || function.line != 0) return function;
  function.kind = KindFromName(function.name);
  function.is_from_perf = IsV8CodeLabel(label) || label.starts_with("__libc_start_");
  return function;
}

bool IsV8CodeLabel(std::string_view label) {
  if (label.find_first_of("~^+*") == 0) return Contains(label, " ") && TakeColonNumber(label);
  constexpr auto kTypes = std::to_array<std::string_view>(
      {"JS", "LazyCompile", "Function", "InterpretedFunction", "Script", "Eval", "Builtin",
       "BytecodeHandler", "Stub", "Handler", "RegExp", "Callback", "LoadIC", "KeyedLoadIC",
       "LoadGlobalIC", "CallIC", "StoreIC", "KeyedStoreIC"});
  if (label.starts_with("RegExp.")) return Contains(label, " src: '");
  const std::string_view type = TakeUntil(label, ':');
  return IsAmong(type, kTypes) && !label.empty() && !label.starts_with(':');
}

std::string ShortLabel(const SourceFunction& function) {
  std::string label = EscapedName(function.name);
  if (!function.file.empty() || function.line != 0) {
    label += " (" + EscapedFile(function.file);
    if (function.line != 0) label += fmt::format(":{}", function.line);
    if (function.column != 0) label += fmt::format(":{}", function.column);
    label += ')';
  }
  if (EndsSafely(label) && NamesFunction(label, function)) return label;
  label += fmt::format(" [{}]", NameOf(function.kind));
  return !function.name.empty() && NamesFunction(label, function) ? label : FullLabel(function);
}

std::string FullLabel(const SourceFunction& function) {
  return fmt::format("{} ({}:{}:{}) [{}]", EscapedName(function.name), EscapedFile(function.file),
                     function.line, function.column, NameOf(function.kind));
}

std::string DistinctName(const SourceFunction& function) {
  if (function.name != kAnonymousName || function.line == 0) return std::string(function.name);
  return fmt::format("(anonymous {}:{}:{})", BaseName(function.file), function.line,
                     function.column);
}

std::optional<VmState> StateOfMarker(std::string_view name) {
  if (name == "(idle)") return VmState::kIdle;
  if (name == "(atomics-wait)") return VmState::kAtomicsWait;
  if (name == "(logging)") return VmState::kLogging;
  if (name == kCollectorName) return VmState::kGc;
  if (name == "(program)") return VmState::kOther;
  return std::nullopt;
}

}  // namespace tickscope::internal
