#pragma once

#include <string>
#include <string_view>

// Prepares the embedded scripts of record/preload/ to be loaded into a recorded program.

namespace tickscope::internal {

// The script of this name, without indentation and without the lines that are only comment, but
// with its line numbers. V8 copies every script into its log, which costs the program about 170
// instructions for each byte (bench/run-overhead.mjs).
std::string CodeOnly(std::string_view file_name);

// For a script that is one function in parentheses: its code, followed by a call of that function
// with the JSON value `argument`.
std::string ScriptCalledWith(std::string_view file_name, std::string_view argument);

}  // namespace tickscope::internal
