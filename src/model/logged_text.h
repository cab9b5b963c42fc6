#pragma once

#include <string>
#include <string_view>

// Decodes the escapes in a V8 log's text. Script source stays escaped in the model until it is
// needed.

namespace tickscope::internal {

// How a V8 log writes the characters that would break its lines.
enum class Escapes {
  kCurrent,          // From 7.0: \\ \n \xNN \uNNNN, where NN is Latin-1.
  kSingleBackslash,  // 6.4 to 6.9: the same, but a backslash stands for itself.
  kWindowsPath,      // A path in such a log: \new and \x64 are folders.
  kQuoted,           // To 6.3: also \, \" and "".
};

// Decodes the escapes in one pass from the left. A backslash that starts no escape is kept.
std::string Unescape(std::string_view text, Escapes escapes = Escapes::kCurrent);

// V8 escapes a library's path, and the position in a code-deopt record, one UTF-8 byte at a time.
// Unescaping then gives one Latin-1 character for each byte: "JosÃ©" for "José". This returns the
// text that those bytes spell, or `text` itself if they are not UTF-8.
std::string Latin1AsUtf8(std::string_view text);

}  // namespace tickscope::internal
