#pragma once

#include <string_view>

#include "base/io/input.h"
#include "base/text/json_reader.h"
#include "import/origin.h"
#include "model/profile.h"

namespace tickscope::internal {

// Readers of other tools' files. Each Import function throws Error for a file that it cannot use,
// and takes memory in proportion to the file. `head` is the start of a file, cut anywhere.

// What `node --cpu-prof`, DevTools and Bun write.
bool IsCpuprofile(Json root);
Profile ImportCpuprofile(Json root, const Origin& origin);

// What `node --prof-process --preprocess` writes.
bool IsPreprocessed(Json root);
Profile ImportPreprocessed(Json root, const Origin& origin);

// pprof's profile.proto, already decompressed.
bool StartsLikePprof(std::string_view head);
Profile ImportPprof(std::string_view bytes, const Origin& origin);

// Lines of the form "outer;inner 12". `lines` holds only whole ones. `name` settles doubt.
bool LooksFolded(std::string_view lines, std::string_view name);
bool EndsInCount(std::string_view line);
Profile ImportFolded(Input& input, const Origin& origin);

}  // namespace tickscope::internal
