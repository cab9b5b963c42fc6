#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/profile.h"

namespace tickscope::internal {

// The section of the report that lists some code. The last two have no section of their own.
enum class ReportSection : uint8_t { kLibrary, kJavaScript, kCpp, kUnknown, kMarker };

// Builtins, stubs and regular expressions count as JavaScript.
ReportSection SectionOf(const Profile& profile, const Code& code);

// The type, name and tier marker (such as "*") of the code's code-creation record. For code that
// did not come from a V8 log, they are made up in the same style.
std::string_view TypeOf(const Profile& profile, const Code& code);
std::string NameOf(const Profile& profile, const Code& code);
std::string_view MarkerOf(const Code& code);

// The text of a report's row: "JS: *fib app.js:3:13", a symbol's name, or a library's path.
std::string LabelOf(const Profile& profile, const Code& code);

// Compares UTF-8 strings by UTF-16 code units, as JavaScript does, so that ties sort as they do in
// V8's tool.
bool Utf16Less(std::string_view a, std::string_view b);

}  // namespace tickscope::internal
