#pragma once

#include <string>

#include "os/files/tool_files.h"

namespace tickscope::internal {

// The temporary files that a recording needs while its processes run: shims, preloads and caches.
// No path in it needs quoting for a shell, PATH, a "#!" line or V8's flags, wherever the run is.
class ToolFolder {
 public:
  // Throws Error if no temporary folder allows programs to be run.
  static ToolFolder Create(const std::string& run_folder);
  explicit ToolFolder(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  std::string logs() const { return path_ + "/logs"; }  // Leads to the run's folder.
  std::string shims() const { return path_ + "/bin"; }  // Goes first on PATH.
  std::string recorder() const { return path_ + "/tickscope"; }

  // A folder for what is known about, or made for, one program. It may not exist yet.
  std::string FolderFor(const std::string& program) const;

  void Remove() const;

 private:
  std::string path_;
};

}  // namespace tickscope::internal
