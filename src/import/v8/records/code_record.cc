#include "import/v8/records/code_record.h"

#include <algorithm>

#include "base/text/strings.h"
#include "import/v8/scan/fields.h"
#include "import/v8/scan/framing.h"

namespace tickscope::internal {
namespace {

bool StartsLikeScript(std::string_view text) {
  if (text.starts_with('/') || text.starts_with("\\\\") || text.starts_with("native ")) return true;
  const auto after_scheme =
      std::find_if_not(text.begin(), text.end(), [](char c) { return IsLetter(c) || c == '-'; });
  return after_scheme != text.begin() && after_scheme != text.end() && *after_scheme == ':';
}

// Finds the space between a function's name and its script, both of which may contain spaces. A URL
// that the log has stated decides. Failing that, the first text that looks like a path does.
size_t FindScriptSeparator(std::string_view text, const LoggedUrls& urls) {
  size_t likely = text.starts_with(' ') ? 0 : std::string_view::npos;
  for (size_t space = text.find(' '); space != std::string_view::npos;
       space = text.find(' ', space + 1)) {
    const std::string_view script = text.substr(space + 1);
    if (!script.empty() && urls.contains(script)) return space;
    if (likely == std::string_view::npos && StartsLikeScript(script)) likely = space;
  }
  return likely != std::string_view::npos ? likely : text.rfind(' ');
}

// Removes ":<number>" from the end of `text` and returns the number, which may be negative.
std::optional<int32_t> TakeCoordinate(std::string_view& text) {
  const size_t colon = text.find_last_not_of("-0123456789");
  if (colon == std::string_view::npos || text[colon] != ':') return std::nullopt;
  const auto number = ParseInteger(text.substr(colon + 1));
  if (!number || *number > INT32_MAX || *number < INT32_MIN) return std::nullopt;
  text = text.substr(0, colon);
  return static_cast<int32_t>(*number);
}

CodeName DecodeFunctionName(std::string_view type, int32_t kind, std::string_view text,
                            const Dialect& dialect, const LoggedUrls& urls) {
  CodeName name{.kind = FunctionKind::kJs};
  if (dialect.code_number_fields == 0 && (text.starts_with('*') || text.starts_with('~'))) {
    name.marker = text.front();
    text.remove_prefix(1);
  }
  std::string_view head = text;
  const auto last = TakeCoordinate(head);
  if (!last) {
    const bool is_wasm = kind >= 4 && kind <= 7;
    const bool is_script = !is_wasm && (type == "Script" || type == "Eval");
    name.label = dialect.is_quoted() ? std::string(text) : DecodePath(text, dialect);
    name.kind = is_wasm ? FunctionKind::kWasm : FunctionKind::kJs;
    (is_script ? name.file : name.function) = name.label;
    return name;
  }
  const auto line = TakeCoordinate(head);
  name.line = std::max(0, line.value_or(*last));
  if (line) name.logged_position = {*line, *last};
  if (line && name.line != 0) name.column = *last < 0 ? 1 : *last;
  const size_t space = FindScriptSeparator(head, urls);
  const bool has_space = space != std::string_view::npos;
  const std::string_view function = head.substr(0, has_space ? space : 0);
  name.function = dialect.writes_function_names_raw() ? std::string(function)
                                                      : Unescape(function, dialect.escapes());
  name.file = DecodePath(head.substr(space + 1), dialect);
  name.label =
      name.function + (has_space ? " " : "") + name.file + std::string(text.substr(head.size()));
  return name;
}

}  // namespace

std::optional<CodeRecord> ParseCodeRecord(std::string_view fields) {
  Fields reader(fields);
  CodeRecord record{.type = reader.Text()};
  if (!reader.NextIsAddress()) {
    record.kind = static_cast<int32_t>(reader.Integer());
    record.number_fields = 1;
  }
  if (!reader.NextIsAddress()) {
    record.time = reader.Time();
    record.number_fields = 2;
  }
  record.address = reader.Address();
  const int64_t size = reader.Integer();
  record.size = size;
  if (!reader.ok() || !reader.has_more() || size < 0 || size > INT32_MAX ||
      record.address > UINT64_MAX - record.size)
    return std::nullopt;
  record.name = reader.rest();
  if (const auto tail = FindFunctionTail(record.name)) {
    record.name = record.name.substr(0, tail->position);
    if (record.type == "RegExp") return record;
    record.sfi_address = tail->sfi_address;
    record.marker = tail->marker;
  }
  return record;
}

CodeName DecodeCodeName(std::string_view type, int32_t kind, std::string_view logged_name,
                        const Dialect& dialect, const LoggedUrls& urls) {
  // A record cut at 2 KiB has lost its closing quote.
  if (dialect.is_quoted() && ConsumePrefix(logged_name, "\"") && logged_name.ends_with('"'))
    logged_name.remove_suffix(1);
  if (IsFunctionType(type)) {
    CodeName name = DecodeFunctionName(type, kind, logged_name, dialect, urls);
    if (name.function.empty()) name.function = kAnonymousName;
    return name;
  }
  return NameGeneratedCode(type, Unescape(logged_name, dialect.escapes()));
}

CodeName NameGeneratedCode(std::string_view type, std::string label) {
  CodeName name{.label = std::move(label)};
  if (type == "RegExp") name.kind = FunctionKind::kRegExp;
  if (type == "Callback") name.kind = FunctionKind::kNative;
  // The names of inline caches and handlers ("length", "Add") say little without their type.
  const bool name_suffices =
      name.kind != FunctionKind::kBuiltin || type == "Builtin" || type == "Stub";
  name.function =
      name_suffices && !name.label.empty() ? name.label : std::string(type) + ": " + name.label;
  return name;
}

std::string DecodePath(std::string_view logged_path, const Dialect& dialect) {
  if (dialect.is_quoted()) return std::string(logged_path);
  const bool has_drive =
      logged_path.size() > 3 && IsLetter(logged_path[0]) && logged_path.substr(1, 2) == ":\\";
  const bool is_share =
      dialect.escapes() == Escapes::kSingleBackslash && logged_path.starts_with("\\\\");
  const bool is_undoubled = is_share || (has_drive && logged_path[3] != '\\');
  return Unescape(logged_path, is_undoubled ? Escapes::kWindowsPath : dialect.escapes());
}

std::optional<char> PlainMarker(std::string_view marker) {
  if (marker.empty()) return '\0';
  ConsumePrefix(marker, "o");
  if (marker.ends_with('\'')) marker.remove_suffix(1);
  if (marker.size() != 1 || !Contains("~^+*", marker)) return std::nullopt;
  return marker.front();
}

Tier TierOf(FunctionKind function, int32_t kind, char marker) {
  if (!IsScripted(function)) return Tier::kNone;
  if (marker == '*') return Tier::kOptimized;
  if (marker == '+') return Tier::kMidTier;
  // Bytecode has had a kind of 9 or more since it exists; full-codegen's was 0.
  const bool is_bytecode = function == FunctionKind::kJs && marker != '^' && kind >= 9;
  return is_bytecode ? Tier::kInterpreted : Tier::kBaseline;
}

}  // namespace tickscope::internal
