#pragma once

#include "base/notes.h"
#include "source/script_catalog.h"
#include "view/view.h"

namespace tickscope::internal {

// Notes the source maps that could not be used, the hottest script's first. Many packages name a
// map that they do not ship, so a dependency counts only if it owns a tenth of the time.
void NoteMapProblems(const View& view, ScriptCatalog& catalog, Notes& notes);

// Notes the scripts that would have been read from disk, had they not changed, and the originals
// that may have. For commands that show source text.
void NoteChangedScripts(const View& view, ScriptCatalog& catalog, Notes& notes);

}  // namespace tickscope::internal
