#include <algorithm>
#include <set>
#include <utility>

#include "base/text/strings.h"
#include "symbols/demangle/name_schemes.h"

namespace tickscope::internal {
namespace {

// Removes a decimal length and that many bytes, and returns the bytes. Empty if there are none.
std::string_view TakeRustIdentifier(std::string_view& name) {
  const size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
  const auto length = static_cast<uint64_t>(ParseInteger(name.substr(0, digits)).value_or(0));
  if (length > name.size() - digits) return {};
  const std::string_view identifier = name.substr(digits, length);
  name.remove_prefix(digits + length);
  return identifier;
}

// A hash is "h" and 16 hex digits. As in `nm`, at least five of the digits must differ, so that a
// C++ identifier is not mistaken for one.
bool IsRustHash(std::string_view identifier) {
  return identifier.size() == 17 && ConsumePrefix(identifier, "h") &&
         identifier.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
         std::set<char>(identifier.begin(), identifier.end()).size() >= 5;
}

// Removes an escape such as "$LT$" or "$u20$" and returns its character.
std::optional<char> TakeRustEscape(std::string_view& text) {
  constexpr std::pair<std::string_view, char> kEscapes[] = {
      {"$C$", ','},  {"$SP$", '@'}, {"$BP$", '*'}, {"$RF$", '&'},
      {"$LT$", '<'}, {"$GT$", '>'}, {"$LP$", '('}, {"$RP$", ')'}};
  for (const auto& [escape, character] : kEscapes) {
    if (ConsumePrefix(text, escape)) return character;
  }
  if (text.size() < 5 || !text.starts_with("$u") || text[4] != '$') return std::nullopt;
  const uint64_t code = ParseHex(text.substr(2, 2)).value_or(0);
  if (code < ' ' || code > '~') return std::nullopt;
  text.remove_prefix(5);
  return static_cast<char>(code);
}

void AppendRustIdentifier(std::string_view text, std::string& out) {
  if (text.starts_with("_$")) text.remove_prefix(1);
  while (!text.empty()) {
    if (ConsumePrefix(text, "..")) {
      out += "::";
    } else if (text.front() != '$') {
      out += text.front();
      text.remove_prefix(1);
    } else if (const std::optional<char> character = TakeRustEscape(text)) {
      out += *character;
    } else {
      out += std::exchange(text, {});
    }
  }
}

}  // namespace

std::optional<std::string> DemangleRust(std::string_view name) {
  if (!ConsumePrefix(name, "_ZN") || !Contains(name, "17h")) return std::nullopt;
  const std::string_view version = name.substr(std::min(name.find('@'), name.size()));
  name.remove_suffix(version.size());
  std::string readable;
  while (true) {
    const std::string_view identifier = TakeRustIdentifier(name);
    if (identifier.empty()) return std::nullopt;
    if (name == "E" || name.starts_with("E.")) {
      if (readable.empty() || !IsRustHash(identifier)) return std::nullopt;
      return readable.append(version);
    }
    if (!readable.empty()) readable += "::";
    AppendRustIdentifier(identifier, readable);
  }
}

}  // namespace tickscope::internal
