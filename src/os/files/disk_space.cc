#include "os/files/disk_space.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "os/descriptor.h"
#include "os/files/folders.h"
#include "os/files/real_files.h"
#include "os/last_error.h"

namespace tickscope::internal {

std::error_code TryToWriteIn(const std::string& folder, size_t size_bytes) {
  std::string path = folder + "/.probe-XXXXXX";
  const Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file) return LastError();
  unlink(path.c_str());
  return {size_bytes == 0 ? 0 : posix_fallocate(file.number(), 0, static_cast<off_t>(size_bytes)),
          std::generic_category()};
}

bool IsDiskFull(const std::string& folder) {
  struct statvfs volume {};
  return statvfs(folder.c_str(), &volume) == 0 && volume.f_blocks > 0 &&
         (geteuid() == 0 ? volume.f_bfree : volume.f_bavail) == 0;
}

std::string WhyLogsCannotGrow(const std::string& folder) {
  // A quota does not show in the free space. Only a write that fails reveals it.
  constexpr size_t kTrialBytes = 64 << 10;
  rlimit size_limit{};
  getrlimit(RLIMIT_FSIZE, &size_limit);
  const auto error = TryToWriteIn(folder, std::min<rlim_t>(kTrialBytes, size_limit.rlim_cur));
  if (error.value() == ENOSPC || error.value() == EDQUOT) return error.message();
  for (const std::string& name : NamesIn(folder)) {
    const auto file = RealFiles().Status(fmt::format("{}/{}", folder, name));
    if (file && file->kind == FileStatus::Kind::kRegular && file->size_bytes == size_limit.rlim_cur)
      return "a log reached the file size limit, `ulimit -f`";
  }
  return "";
}

}  // namespace tickscope::internal
