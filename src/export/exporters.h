#pragma once

#include "base/io/sink.h"
#include "base/notes.h"
#include "view/view.h"

namespace tickscope::internal {

// Writers of other tools' files; docs/formats.md describes what each holds. All keep every tick of
// the view, and add a note where the format forces a compromise.

void ExportFolded(const View& view, Sink& out, Notes& notes);
void ExportSpeedscope(const View& view, Sink& out, Notes& notes);
void ExportTrace(const View& view, Sink& out, Notes& notes);

// These give lines if the view is at Detail::kLine.
void ExportCpuprofile(const View& view, Sink& out, Notes& notes);
void ExportNdjson(const View& view, Sink& out, Notes& notes);
void ExportPprof(const View& view, Sink& out, Notes& notes);  // The caller adds gzip.

}  // namespace tickscope::internal
