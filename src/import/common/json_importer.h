#pragma once

#include "base/text/json_stream.h"
#include "import/origin.h"
#include "model/profile.h"

namespace tickscope::internal {

// The importer of a JSON format whose files can be too large to hold. The format of a file is known
// only once all its keys have been seen, so every such importer listens while the file is parsed.
class JsonImporter {
 public:
  virtual ~JsonImporter() = default;

  // What gets the elements of `list`, or an empty function. It must not refuse the file, which may
  // be of another format.
  virtual ElementReader ReaderOf(const JsonList& list) = 0;

  // In `root`, the lists that any importer took are empty.
  virtual bool Recognises(Json root) const = 0;

  // Whether the elements so far are worth reading, if the file is cut short. `root` is then null.
  virtual bool ReadsCutFile() const { return false; }

  // Called once. Throws Error if the file cannot be used.
  virtual Profile Read(Json root, const Origin& origin) = 0;
};

}  // namespace tickscope::internal
