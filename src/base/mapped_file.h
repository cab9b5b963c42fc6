#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tickscope::internal {

// The contents of a regular file, mapped read-only. It is for binaries, which are large and read
// only in part. Reading past the end of a file that was truncated meanwhile raises SIGBUS, so
// anything that a build may rewrite as text is read with ReadWholeFile() instead.
class MappedFile {
 public:
  // Fails as OpenRegularFile() does.
  static std::optional<MappedFile> Open(const std::string& path);

  MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  MappedFile& operator=(MappedFile&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

 private:
  explicit MappedFile(std::string_view bytes) : bytes_(bytes) {}
  std::string_view bytes_;
};

}  // namespace tickscope::internal
