#pragma once

#include "base/notes.h"
#include "source/script_catalog.h"
#include "view/view.h"

namespace tickscope::internal {

// Why a merged profile has no events, however the profiles in it were recorded.
inline constexpr std::string_view kMergedKeepsNoEvents =
    "a merged profile keeps only stacks and their weights; give one of the profiles that went into "
    "it";

// Adds a note for each source map that could not be used, starting with the hottest script. Many
// packages name a map that they do not ship, so a dependency is mentioned only if it has at least a
// tenth of the view's total.
void NoteMapProblems(const View& view, ScriptCatalog& catalog, Notes& notes);

// Adds a note for each script whose file on disk is not what ran, and for each original source that
// was saved after the profile. Commands that show source text call this.
void NoteChangedScripts(const View& view, ScriptCatalog& catalog, Notes& notes);

// Warns if much of the time is in Maglev code without positions, in which an inlined function
// cannot be told from its caller.
void NoteHiddenInlining(const View& view, Notes& notes);

// Warns if ticks were given to routes by the times in V8's log, which are late.
void NoteInexactRoutes(const View& view, Notes& notes);

inline constexpr std::string_view kInlinedAllocationsCaveat =
    "V8 charges an inlined function's allocations to its caller, and gives no lines for them";

}  // namespace tickscope::internal
