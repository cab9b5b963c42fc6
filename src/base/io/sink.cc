#include "base/io/sink.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/draft_file.h"
#include "base/error.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void FailToWrite(const std::string& name) {
  throw OutputError(
      fmt::format("{}: cannot write: {}; check the folder, its permissions and free space", name,
                  LastSystemError()));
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
      descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
      std::error_code error;
      const std::string real = std::filesystem::canonical(path, error);  // Through a symbolic link.
      draft_.emplace(error ? path : real, exists ? existing.st_mode & 0777 : 0666);
      descriptor_ = draft_->descriptor();
    }
    if (descriptor_ < 0) FailToWrite(name_);
  }

  ~FileSink() override {
    if (!draft_) close(descriptor_);
  }

 private:
  void Finish() override {
    if (draft_ && !draft_->Publish()) FailToWrite(name_);
  }

  std::optional<DraftFile> draft_;
};

}  // namespace

void Sink::Flush() {
  if (!buffer_.empty()) Deliver(buffer_);
  buffer_.clear();
}

void Sink::PrintList(fmt::string_view format, fmt::format_args args) {
  fmt::memory_buffer text;
  fmt::vformat_to(fmt::appender(text), format, args);
  Write({text.data(), text.size()});
}

std::unique_ptr<Sink> OpenDescriptorSink(int descriptor, std::string name) {
  return std::make_unique<DescriptorSink>(descriptor, std::move(name));
}

std::unique_ptr<Sink> OpenFileSink(const std::string& path) {
  return std::make_unique<FileSink>(path);
}

}  // namespace tickscope::internal
