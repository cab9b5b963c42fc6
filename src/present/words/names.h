#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "view/view.h"

namespace tickscope::internal {

// Names and paths for people. The results are raw text: escape them for the output at hand.

// A C++ signature without its return type, parameters, template arguments and V8's namespace.
std::string ShortSignature(std::string_view signature);

// The function's name, with signatures shortened and regular expressions between slashes.
std::string ShortName(const SourceFunction& function);

// ShortName(), except that an anonymous function is named by its place, such as "cart.ts:88".
// AnswersTo() accepts either.
std::string NameOrPlace(const SourceFunction& function);

// The runtime and the engine that ran a thread, as far as they are known.
std::string EngineLabel(const Thread& thread);

// Relative to `working_folder`, or from the package's name on.
std::string ShortPath(std::string_view file, std::string_view working_folder);

// "src/cart.ts:88"; for native code, the library's name.
std::string ShortPlace(const SourceFunction& function, std::string_view working_folder);
std::string ShortPlace(std::string_view file, uint32_t line, std::string_view working_folder);

// Whether a user who typed `query` means this function: by whole or short name, or by "file:line"
// with any leading folders left out.
bool AnswersTo(const SourceFunction& function, std::string_view query);

// The outermost file of the app with the most time, which says more than a log's name.
std::string_view ProgramName(const View& view);

// `word` as one argument of a shell command.
std::string QuoteForShell(std::string_view word);

}  // namespace tickscope::internal
