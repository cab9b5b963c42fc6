#pragma once

#include <optional>
#include <vector>

#include "import/v8/records/code_record.h"
#include "import/v8/records/source_record.h"
#include "import/v8/replay/early_frames.h"

namespace tickscope::internal {

// The part of a chunk's replay that need not wait for the chunks before it. The thread that scanned
// the chunk prepares it. The replay then takes each result in order, as it meets the record.
class PreparedChunk {
 public:
  void Prepare(const Chunk& chunk);

  // These return nothing for a malformed record.
  const std::optional<CodeRecord>& NextCreation();
  const std::optional<SourceRecord>& NextSource() { return sources_[next_source_++]; }

  EarlyFrames& frames() { return frames_; }

 private:
  std::vector<std::optional<CodeRecord>> creations_;
  std::vector<std::optional<SourceRecord>> sources_;
  size_t next_creation_ = 0;
  size_t next_source_ = 0;
  EarlyFrames frames_;
};

}  // namespace tickscope::internal
