#include "os/files/file_sinks.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "base/error.h"
#include "base/io/files.h"
#include "os/descriptor.h"
#include "os/last_error.h"
#include "os/portable/file_rules.h"

namespace tickscope::internal {
namespace {

class DescriptorSink : public Sink {
 public:
  DescriptorSink(int descriptor, std::string name)
      : descriptor_(descriptor), name_(std::move(name)) {}

 protected:
  [[noreturn]] void Fail(std::error_code error) const { RefuseToWrite(name_, error); }

  int descriptor_;

 private:
  void Deliver(std::string_view bytes) override {
    if (!WriteAll(descriptor_, bytes)) Fail(LastError());
  }

  std::string name_;
};

// A regular file is written as a draft, which has no name until it is complete. If the process ends
// before that, by an error, Ctrl-C or SIGKILL, nothing is left behind.
class FileSink final : public DescriptorSink {
 public:
  explicit FileSink(const std::string& path) : DescriptorSink(-1, path) {
    struct stat existing {};
    const bool exists = stat(path.c_str(), &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
      file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else {
      std::error_code error;
      const std::string real = std::filesystem::canonical(path, error);  // Through a symbolic link.
      target_ = error ? path : real;
      mode_ = exists ? existing.st_mode & 0777 : 0666;
      CreateDraft();
    }
    if (!file_) Fail(LastError());
    descriptor_ = file_.number();
  }

 private:
  // Some file systems, such as NFS, lack O_TMPFILE. There the draft is created with a name, which
  // is removed at once. Such a file cannot be linked again, so Finish() has to copy it.
  void CreateDraft() {
    interim_ = fmt::format("{}.{}.part", target_, getpid());
    file_ = Descriptor(open(FolderOf(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode_));
    if (file_) return;
    file_ = Descriptor(open(interim_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode_));
    if (file_) unlink(interim_.c_str());
  }

  bool CopyDraftToInterim() const {
    const int copy = open(interim_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_);
    if (copy < 0) return false;
    off_t offset = 0;
    ssize_t count = 1;
    while (count > 0) count = sendfile(copy, descriptor_, &offset, size_t{1} << 30);
    return close(copy) == 0 && count == 0;
  }

  // Replaces the target by the draft, in one step.
  void Finish() override {
    if (interim_.empty()) return;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);  // Ctrl-C waits until the interim name is gone.
    const std::string draft = fmt::format("/proc/self/fd/{}", descriptor_);
    const bool is_named =
        linkat(AT_FDCWD, draft.c_str(), AT_FDCWD, interim_.c_str(), AT_SYMLINK_FOLLOW) == 0 ||
        CopyDraftToInterim();
    const bool is_published = is_named && std::rename(interim_.c_str(), target_.c_str()) == 0;
    const std::error_code error = LastError();
    if (!is_published) unlink(interim_.c_str());
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (!is_published) Fail(error);
  }

  Descriptor file_;
  std::string target_;
  std::string interim_;  // The name that the draft has for a moment. Empty for a device or a pipe.
  mode_t mode_ = 0;
};

}  // namespace

std::unique_ptr<Sink> OpenFileSink(const std::string& path) {
  if (path == "-") return std::make_unique<DescriptorSink>(STDOUT_FILENO, "stdout");
  return std::make_unique<FileSink>(path);
}

std::unique_ptr<Sink> OpenStandardError() {
  return std::make_unique<DescriptorSink>(STDERR_FILENO, "stderr");
}

}  // namespace tickscope::internal
