#include "os/files/file_sinks.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <optional>

#include "base/error.h"
#include "os/files/draft_file.h"
#include "os/last_error.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void FailToWrite(const std::string& name) {
  throw OutputError(
      fmt::format("{}: cannot write: {}; check the folder, its permissions and free space", name,
                  LastError().message()));
}

class DescriptorSink : public Sink {
 public:
  DescriptorSink(int descriptor, std::string name)
      : descriptor_(descriptor), name_(std::move(name)) {}

 protected:
  int descriptor_;
  std::string name_;

 private:
  void Deliver(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      if (written >= 0) {
        bytes.remove_prefix(written);
      } else if (errno != EINTR) {
        FailToWrite(name_);
      }
    }
  }
};

class FileSink final : public DescriptorSink {
 public:
  explicit FileSink(const std::string& path) : DescriptorSink(-1, path) {
    struct stat existing {};
    const bool exists = stat(path.c_str(), &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
      device_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
      descriptor_ = device_.number();
    } else {
      std::error_code error;
      const std::string real = std::filesystem::canonical(path, error);  // Through a symbolic link.
      draft_.emplace(error ? path : real, exists ? existing.st_mode & 0777 : 0666);
      descriptor_ = draft_->descriptor();
    }
    if (descriptor_ < 0) FailToWrite(name_);
  }

 private:
  void Finish() override {
    if (draft_ && !draft_->Publish()) FailToWrite(name_);
  }

  Descriptor device_;
  std::optional<DraftFile> draft_;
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
