#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "import/v8/records/code_record.h"
#include "model/profile.h"

// Works out two things about a script that V8's stack traces show and its log does not state: the
// name that the script gave itself, and the offsets that its embedder gave it.

namespace tickscope::internal {

// Returns the URL under which the functions of `script` are shown. `logged_url` is the one in their
// logged names, which is empty for an eval. A sourceURL comment overrides it, as it does in a stack
// trace. Takes time linear in the script's size.
std::string ShownScriptUrl(const Profile& profile, ScriptId script, std::string_view logged_url);

// Sets the offsets of `script` from one of its functions, which starts `start` UTF-16 units into
// the text and which V8 placed at `position`. Only a function on the first line reveals the column
// offset, so pass the earliest one.
void InferScriptOffsets(Profile& profile, ScriptId script, int64_t start, EnginePosition position);

}  // namespace tickscope::internal
