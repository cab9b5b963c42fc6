#include "record/launch/tool_folder.h"

#include <fmt/core.h>

#include <functional>

#include "base/error.h"
#include "os/files/folders.h"

namespace tickscope::internal {

ToolFolder ToolFolder::Create(const std::string& run_folder) {
  ToolFolder tools(CreateTemporaryToolFolder());
  try {
    LinkTool(tools.logs(), run_folder);
    LinkTool(tools.recorder(), kOwnExecutable);
  } catch (const Error&) {
    tools.Remove();
    throw;
  }
  return tools;
}

std::string ToolFolder::FolderFor(const std::string& program) const {
  return fmt::format("{}/{:x}", path_, std::hash<std::string>()(program));
}

void ToolFolder::Remove() const { RemoveFolderAndContents(path_); }

}  // namespace tickscope::internal
