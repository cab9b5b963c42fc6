#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "view/view.h"

namespace tickscope::internal {

// How functions, files and programs are named for people. The results are raw text, which the
// caller must escape for its output.

// A C++ signature without its return type, parameters, template arguments and V8's namespace.
std::string ShortSignature(std::string_view signature);

// The function's name, with builtins as JavaScript spells them, signatures shortened and regular
// expressions between slashes.
std::string ShortName(const SourceFunction& function);

// ShortName(), except that an anonymous function is named by its place, such as "cart.ts:88".
// AnswersTo() accepts either.
std::string NameOrPlace(const SourceFunction& function);

// The runtime and the engine that ran a thread, as far as they are known.
std::string EngineLabel(const Thread& thread);

// A path without the `working_folder` above it. The path of an installed package's file starts at
// the package's name.
std::string ShortPath(std::string_view name, std::string_view working_folder);

// A short path and a line, such as "src/cart.ts:88". For native code it is the library's name, and
// for a function without a file it is its kind, such as "builtin".
std::string ShortPlace(const SourceFunction& function, std::string_view working_folder);
std::string ShortPlace(std::string_view file, uint32_t line, std::string_view working_folder);

// Whether a user who typed `query` means this function: by whole or short name, or by "file:line"
// with any leading folders left out.
bool AnswersTo(const SourceFunction& function, std::string_view query);

// A title for the profile. It is the script that `run` started. Failing that, it is the file of the
// app's outermost function with the most weight, and as a last resort the input's name.
std::string ProgramName(const View& view);

// Quotes `word`, if necessary, so that the user's shell takes it as one argument. That is a POSIX
// shell, or one of Windows if the working folder has a drive.
std::string QuoteForShell(std::string_view word, std::string_view working_folder = "");

}  // namespace tickscope::internal
