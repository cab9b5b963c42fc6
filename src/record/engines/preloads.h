#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text/json_writer.h"
#include "record/launch/tool_folder.h"

// Prepares the embedded scripts of record/preload/ to be loaded into a recorded program.

namespace tickscope::internal {

// The script of this name, without indentation and without the lines that are only comment, but
// with its line numbers. V8 copies every script into its log, which costs the program about 170
// instructions for each byte (bench/run-overhead.mjs).
std::string CodeOnly(std::string_view file_name);

// For a script that is one function in parentheses: its code, followed by a call of that function
// with the JSON value `argument`.
std::string ScriptCalledWith(std::string_view file_name, std::string_view argument);

// The folder for the preloads of the engine whose absolute path is `program`, with a final slash.
std::string PreloadFolder(const std::string& program, const ToolFolder& tools);

// Writes preload/children.cjs into that folder, and the shim that it needs. Adds its settings to
// the object that is open in `settings`. `added` are the recorder's words on the command line.
void PrepareForChildren(const std::string& program, std::string_view engine_name,
                        const std::vector<std::string>& added, const ToolFolder& tools,
                        JsonWriter& settings);

}  // namespace tickscope::internal
