#include "base/sink.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/error.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void FailToWrite(const std::string& name) {
  throw Error(fmt::format("{}: cannot write: {}; check the folder, its permissions and free space",
                          name, LastSystemError()));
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
  explicit FileSink(const std::string& path) : DescriptorSink(-1, path), target_(path) {
    struct stat existing {};
    const bool exists = stat(path.c_str(), &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
      descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
      if (char* real = realpath(path.c_str(), nullptr)) {  // Write through a symbolic link.
        target_ = real;
        std::free(real);
      }
      partial_ = fmt::format("{}.{}.part", target_, getpid());
      descriptor_ = open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                         exists ? existing.st_mode & 0777 : 0666);
    }
    if (descriptor_ < 0) FailToWrite(name_);
  }

  ~FileSink() override {
    if (descriptor_ >= 0) close(descriptor_);
    if (!partial_.empty()) unlink(partial_.c_str());
  }

 private:
  void Finish() override {
    if (close(std::exchange(descriptor_, -1)) != 0) FailToWrite(name_);
    if (!partial_.empty() && std::rename(partial_.c_str(), target_.c_str()) != 0)
      FailToWrite(name_);
    partial_.clear();
  }

  std::string target_;
  std::string partial_;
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
