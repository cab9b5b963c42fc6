#include "log_text.h"

#include <charconv>
#include <iterator>

namespace tickscope::sampling {
namespace {

void AppendDigits(uint64_t number, int base, std::string& out) {
  char digits[20];
  out.append(digits, std::to_chars(digits, std::end(digits), number, base).ptr);
}

// Engines with UTF-16 strings, such as Duktape, encode each half of a surrogate pair as three
// bytes, which is not valid UTF-8. If `text` starts with such a pair, consumes it and appends the
// proper four bytes.
bool TakeSurrogatePair(std::string_view& text, std::string& out) {
  const auto byte = [&](size_t at) -> uint32_t { return static_cast<unsigned char>(text[at]); };
  if (text.size() < 6 || byte(0) != 0xed || byte(1) >> 4 != 0xa || byte(3) != 0xed ||
      byte(4) >> 4 != 0xb)
    return false;
  const uint32_t code = 0x10000 + ((byte(1) & 15) << 16 | (byte(2) & 63) << 10 |
                                   (byte(4) & 15) << 6 | (byte(5) & 63));
  out += static_cast<char>(0xf0 | code >> 18);
  for (const int shift : {12, 6, 0}) out += static_cast<char>(0x80 | (code >> shift & 63));
  text.remove_prefix(6);
  return true;
}

}  // namespace

void AppendEscaped(const char* text, std::string& out, std::string_view also) {
  for (std::string_view rest = text != nullptr ? text : ""; !rest.empty();) {
    if (TakeSurrogatePair(rest, out)) continue;
    const char c = rest.front();
    rest.remove_prefix(1);
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\\') {
      out += "\\\\";
    } else if (byte < ' ' || c == ',' || c == '"' || also.find(c) != std::string_view::npos) {
      out += byte < 16 ? "\\x0" : "\\x";
      AppendDigits(byte, 16, out);
    } else {
      out += c;
    }
  }
}

void AppendAddress(uint64_t address, std::string& out) {
  out += ",0x";
  AppendDigits(address, 16, out);
}

void AppendNumber(uint64_t number, std::string& out) {
  out += ',';
  AppendDigits(number, 10, out);
}

}  // namespace tickscope::sampling
