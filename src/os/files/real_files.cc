#include "os/files/real_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "os/descriptor.h"
#include "os/last_error.h"
#include "os/portable/file_rules.h"

namespace tickscope::internal {
namespace {

class FileSource final : public ByteSource {
 public:
  explicit FileSource(const std::string& path)
      : name_(path == "-" ? "stdin" : path),
        file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_) Fail();
  }

  size_t Read(char* buffer, size_t capacity) override {
    const ssize_t count = TEMP_FAILURE_RETRY(read(file_.number(), buffer, capacity));
    if (count < 0) Fail();
    return count;
  }

 private:
  [[noreturn]] void Fail() const { RefuseToRead(name_, LastError()); }

  std::string name_;
  Descriptor file_;
};

int64_t NanosecondsOf(const statx_timestamp& time) {
  return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

class LocalFiles final : public Files {
 public:
  std::unique_ptr<ByteSource> Open(const std::string& path) const override {
    return std::make_unique<FileSource>(path);
  }

  MappedBytes Map(const std::string& path) const override {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
      if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) return nullptr;
      throw Error(LastError().message());
    }
    if (!S_ISREG(status.st_mode)) throw Error("it is not a regular file");
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file || fstat(file.number(), &status) != 0) throw Error(LastError().message());
    const auto size = static_cast<size_t>(status.st_size);
    if (size == 0) return std::make_shared<std::string_view>();
    void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (data == MAP_FAILED)
      throw Error(LastError().message());  // NOLINT(performance-no-int-to-ptr)
    return {new std::string_view(static_cast<const char*>(data), size),
            [data, size](const std::string_view* bytes) {
              munmap(data, size);
              delete bytes;
            }};
  }

  std::optional<FileStatus> Status(const std::string& path) const override {
    using enum FileStatus::Kind;
    constexpr unsigned kWanted = STATX_BASIC_STATS | STATX_BTIME;
    struct statx found {};
    if ((path == "-" ? statx(STDIN_FILENO, "", AT_EMPTY_PATH, kWanted, &found)
                     : statx(AT_FDCWD, path.c_str(), 0, kWanted, &found)) != 0) {
      return std::nullopt;
    }
    const int64_t modified_ns = NanosecondsOf(found.stx_mtime);
    const bool knows_birth = (found.stx_mask & STATX_BTIME) != 0;
    const FileStatus::Kind other_kind = S_ISDIR(found.stx_mode) ? kFolder : kOther;
    return FileStatus{
        S_ISREG(found.stx_mode) ? kRegular : other_kind,
        found.stx_size,
        modified_ns,
        knows_birth ? std::min(modified_ns, NanosecondsOf(found.stx_btime)) : modified_ns,
        {makedev(found.stx_dev_major, found.stx_dev_minor), found.stx_ino}};
  }

  std::vector<std::string> List(const std::string& folder, FileStatus::Kind kind) const override {
    return ListOfKind(folder, kind);
  }

  std::string RealPath(const std::string& path) const override {
    std::error_code error;
    const std::string real =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return error ? path : real;
  }

  std::optional<std::string> Variable(const char* name) const override {
    const char* value = std::getenv(name);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }
};

}  // namespace

const Files& RealFiles() {
  static const LocalFiles files;
  return files;
}

std::string AbsolutePath(const std::string& path) { return std::filesystem::absolute(path); }

bool IsSymbolicLink(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_symlink(path, ignored);
}

}  // namespace tickscope::internal
