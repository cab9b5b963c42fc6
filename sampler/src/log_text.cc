#include "log_text.h"

#include <charconv>
#include <iterator>

namespace tickscope::sampling {
namespace {

void AppendDigits(uint64_t number, int base, std::string& out) {
  char digits[20];
  out.append(digits, std::to_chars(digits, std::end(digits), number, base).ptr);
}

}  // namespace

void AppendEscaped(const char* text, std::string& out, std::string_view also) {
  for (const char c : std::string_view(text != nullptr ? text : "")) {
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
