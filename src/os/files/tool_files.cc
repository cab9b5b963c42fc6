#include "os/files/tool_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "os/files/file_sinks.h"
#include "os/files/real_files.h"
#include "os/last_error.h"
#include "os/portable/file_rules.h"

namespace tickscope::internal {
namespace {

// A program that root starts may change its user, and its workers must then still be able to read
// the preload. So for root, every folder on the path must be open to other users.
bool IsInReachOfProgram(const std::string& folder) {
  if (geteuid() != 0) return true;
  std::error_code error;
  std::filesystem::path way;
  for (const std::filesystem::path& part : std::filesystem::canonical(folder, error)) {
    struct stat status {};
    if (stat((way /= part).c_str(), &status) != 0 || (status.st_mode & S_IXOTH) == 0) return false;
  }
  return true;
}

bool CanHoldTools(const std::string& folder) {
  constexpr size_t kLongestPath = 80;  // Linux before 5.1 reads 127 bytes of a "#!" line.
  constexpr uint64_t kNeededBytes = 256 << 10;
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || Contains("/._-", {&c, 1});
  };
  struct statvfs volume {};
  return folder.starts_with('/') && folder.size() <= kLongestPath && AllOf(folder, is_plain) &&
         statvfs(folder.c_str(), &volume) == 0 && (volume.f_flag & ST_NOEXEC) == 0 &&
         (volume.f_blocks == 0 || volume.f_bavail * volume.f_frsize >= kNeededBytes);
}

// Creates the folder and those above it. Whatever the umask is, they must stay open to a program
// that changes its user.
void CreateToolFolders(const std::filesystem::path& folder) {
  std::filesystem::path made;
  for (const std::filesystem::path& part : folder) {
    if (mkdir((made /= part).c_str(), 0755) == 0) chmod(made.c_str(), 0755);
  }
}

}  // namespace

std::string CreateTemporaryToolFolder() {
  std::vector<std::string> parents = {RealFiles().Variable("TMPDIR").value_or(""), "/tmp",
                                      RealFiles().Variable("XDG_RUNTIME_DIR").value_or(""),
                                      "/var/tmp"};
  std::stable_partition(parents.begin(), parents.end(), IsInReachOfProgram);
  for (const std::string& parent : parents) {
    std::string path = parent + "/tickscope-XXXXXX";
    if (!CanHoldTools(parent) || mkdtemp(path.data()) == nullptr) continue;
    chmod(path.c_str(), 0711);  // A server may change its user after it has started.
    // systemd-tmpfiles does not sweep a folder that is locked. The descriptor is never closed, so
    // the lock lasts as long as this process.
    flock(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), LOCK_SH | LOCK_NB);
    return path;
  }
  throw Error(
      "no temporary folder can hold programs; set TMPDIR to a writable one that is not full, "
      "is not mounted noexec and has no space in its path");
}

void LinkTool(const std::string& link, const std::string& target) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::canonical(target, error);
  if (!error) std::filesystem::create_symlink(whole, link, error);
  if (error) {
    throw Error("{}: cannot link to {}: {}; set TMPDIR to another folder", link, target,
                error.message());
  }
}

std::string PathOfToolLink(const std::string& link) { return link; }

// The recorder is the script's interpreter. A shell would not do, since it changes the environment.
void WriteToolScript(const std::string& path, const std::string& recorder,
                     std::string_view argument, std::string_view text,
                     const std::string& /*program*/) {
  WriteToolFile(path, fmt::format("#!{} {}\n{}", recorder, argument, text), 0755);
}

void WriteToolFile(const std::string& path, std::string_view contents, unsigned mode) {
  if (access(path.c_str(), F_OK) == 0) return;
  CreateToolFolders(std::filesystem::path(path).parent_path());
  const std::string draft = fmt::format("{}.{}", path, getpid());
  WriteWholeFile(draft, contents);
  if (chmod(draft.c_str(), mode) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
    RefuseToWriteTool(path, LastError());
  }
}

}  // namespace tickscope::internal
