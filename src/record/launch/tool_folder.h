#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>

#include "os/files/tool_files.h"

namespace tickscope::internal {

// The temporary folder for the files that a recording needs while its processes run: shims,
// preloads and caches. In the native build, no path in it needs quoting for a shell, PATH, a "#!"
// line or V8's flags. That is why engines reach the run's folder, which may have any name, through
// a link in here.
class ToolFolder {
 public:
  explicit ToolFolder(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  std::string logs() const { return PathOfToolLink(logs_link()); }  // Leads to the run's folder.
  std::string shims() const { return path_ + "/bin"; }              // Goes first on PATH.
  std::string recorder() const { return PathOfToolLink(recorder_link()); }  // Leads to this tool.

  void Link(const std::string& run_folder) const {
    LinkTool(logs_link(), run_folder);
    LinkTool(recorder_link(), kOwnExecutable);
  }

  // A subfolder for the files that belong to one program, such as its cached list of flags. It may
  // not exist yet.
  std::string FolderFor(const std::string& program) const {
    return fmt::format("{}/{:x}", path_, std::hash<std::string>()(program));
  }

 private:
  std::string logs_link() const { return path_ + "/logs"; }
  std::string recorder_link() const { return path_ + "/tickscope"; }

  std::string path_;
};

}  // namespace tickscope::internal
