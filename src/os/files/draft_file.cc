#include "os/files/draft_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>

namespace tickscope::internal {

// Some file systems, such as NFS, lack O_TMPFILE. There the draft is created with a name, which is
// removed at once. Such a file cannot be linked again, so Publish() has to copy it.
DraftFile::DraftFile(std::string target, mode_t mode)
    : target_(std::move(target)),
      interim_(fmt::format("{}.{}.part", target_, getpid())),
      mode_(mode),
      file_(open((std::filesystem::path(target_).parent_path() / ".").c_str(),
                 O_TMPFILE | O_RDWR | O_CLOEXEC, mode)) {
  if (file_) return;
  file_ = Descriptor(open(interim_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (file_) unlink(interim_.c_str());
}

bool DraftFile::CopyTo(const std::string& path) const {
  const int copy = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_);
  if (copy < 0) return false;
  off_t offset = 0;
  ssize_t count = 1;
  while (count > 0) count = sendfile(copy, descriptor(), &offset, size_t{1} << 30);
  return close(copy) == 0 && count == 0;
}

bool DraftFile::Publish() const {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);  // Ctrl-C waits until the interim name is gone.
  const std::string draft = fmt::format("/proc/self/fd/{}", descriptor());
  const bool is_named =
      linkat(AT_FDCWD, draft.c_str(), AT_FDCWD, interim_.c_str(), AT_SYMLINK_FOLLOW) == 0 ||
      CopyTo(interim_);
  const bool is_published = is_named && std::rename(interim_.c_str(), target_.c_str()) == 0;
  const int error = errno;
  if (!is_published) unlink(interim_.c_str());
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
  return is_published;
}

}  // namespace tickscope::internal
