#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/profile.h"

namespace tickscope::internal {

enum class ReportSection : uint8_t { kLibrary, kJavaScript, kCpp, kUnknown, kMarker };

// Builtins, stubs and regular expressions count as JavaScript.
ReportSection SectionOf(const Profile& profile, const Code& code);

// The words of a code-creation record; made up in V8's manner for code from other sources.
std::string_view TypeOf(const Profile& profile, const Code& code);
std::string NameOf(const Profile& profile, const Code& code);
std::string_view MarkerOf(const Code& code);

// "JS: *fib app.js:3:13", a symbol's name, or a library's path.
std::string LabelOf(const Profile& profile, const Code& code);

// JavaScript's order of strings: by UTF-16 code units.
bool Utf16Less(std::string_view a, std::string_view b);

}  // namespace tickscope::internal
