#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/io/byte_source.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

// Follows the run file as the shims add to it, to learn of the run's processes while they run.
class ProcessFeed {
 public:
  // Throws Error if the run file cannot be opened.
  explicit ProcessFeed(const std::string& folder);

  // The living processes that have been listed since the last call. Never throws Error.
  std::vector<RecordedProcess> TakeNew();

 private:
  std::unique_ptr<ByteSource> run_file_;
  std::string unparsed_;  // Read from the run file, but not yet a whole line.
};

}  // namespace tickscope::internal
