#include "base/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace tickscope::internal {

int OpenRegularFile(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return -1;
  if (S_ISREG(status.st_mode)) return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
  return -1;
}

std::optional<std::string> ReadWholeFile(const std::string& path) {
  constexpr off_t kLargestBytes = off_t{1} << 30;
  const int descriptor = OpenRegularFile(path);
  if (descriptor < 0) return std::nullopt;
  struct stat status {};
  fstat(descriptor, &status);
  int error = status.st_size > kLargestBytes ? EFBIG : 0;
  std::string bytes(error == 0 ? status.st_size : 0, '\0');
  for (size_t filled = 0; filled < bytes.size() && error == 0;) {
    const ssize_t count = read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count > 0) filled += count;
    if (count == 0) bytes.resize(filled);
    if (count < 0 && errno != EINTR) error = errno;
  }
  close(descriptor);
  errno = error;
  return error == 0 ? std::optional(std::move(bytes)) : std::nullopt;
}

std::string ReadStartOfFile(const std::string& path, size_t most_bytes) {
  const int descriptor = OpenRegularFile(path);
  if (descriptor < 0) return "";
  std::string bytes(most_bytes, '\0');
  bytes.resize(std::max<ssize_t>(0, read(descriptor, bytes.data(), bytes.size())));
  close(descriptor);
  return bytes;
}

}  // namespace tickscope::internal
