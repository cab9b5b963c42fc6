#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tickscope::internal {

// The contents of a regular file, mapped read-only.
class MappedFile {
 public:
  // Fails, with `errno` set, unless `path` is a readable regular file. Never blocks on a pipe or
  // opens a device, so it is safe on paths that an input names.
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
