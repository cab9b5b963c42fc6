#include "os/files/folders.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "os/last_error.h"

namespace tickscope::internal {

std::vector<std::string> NamesIn(const std::string& folder, std::error_code* error) {
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator at(folder, failure), end; !failure && at != end;
       at.increment(failure)) {
    names.push_back(at->path().filename());
  }
  if (error != nullptr) *error = failure;
  return names;
}

std::error_code CreateFolder(const std::string& path) {
  return mkdir(path.c_str(), 0777) == 0 ? std::error_code() : LastError();
}

bool CreateFolders(const std::string& path, std::error_code& error) {
  return std::filesystem::create_directories(path, error);
}

void RemoveFile(const std::string& path) { unlink(path.c_str()); }

void RemoveFolderIfEmpty(const std::string& path) { rmdir(path.c_str()); }

void RemoveFolderAndContents(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace tickscope::internal
