#pragma once

#include <optional>
#include <string>

#include "record/run_file.h"

namespace tickscope::internal {

// The folder that a run is being recorded into. Unless it is kept, all that was made is removed.
class RunFolder {
 public:
  // Claims `path`, or a new folder named after the time. Throws Error if it holds an earlier run.
  RunFolder(const std::optional<std::string>& path, const RunFile& run);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  const std::string& path() const { return path_; }
  bool HoldsLogs() const;
  void Keep() { is_kept_ = true; }

 private:
  void Claim();
  void CreateNamedByTime();

  std::string path_;
  bool is_new_ = false;
  bool ignores_itself_ = false;
  bool is_kept_ = false;
};

}  // namespace tickscope::internal
