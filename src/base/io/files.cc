#include "base/io/files.h"

namespace tickscope::internal {
namespace {

std::optional<std::string> ReadUpTo(const Files& files, const std::string& path,
                                    size_t most_bytes) {
  if (path == "-" || !files.Is(path, FileStatus::Kind::kRegular)) return std::nullopt;
  std::string bytes(most_bytes, '\0');
  try {
    const std::unique_ptr<ByteSource> source = files.Open(path);
    for (size_t filled = 0; filled < bytes.size();) {
      const size_t count = source->Read(bytes.data() + filled, bytes.size() - filled);
      if (count == 0) bytes.resize(filled);
      filled += count;
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace

std::optional<std::string> Files::ReadWhole(const std::string& path) const {
  constexpr uint64_t kLargestBytes = uint64_t{1} << 30;
  const uint64_t size = Status(path).value_or(FileStatus()).size_bytes;
  return size <= kLargestBytes ? ReadUpTo(*this, path, size) : std::nullopt;
}

std::string Files::ReadStart(const std::string& path, size_t most_bytes) const {
  return ReadUpTo(*this, path, most_bytes).value_or("");
}

std::string PathIn(const std::string& folder, std::string_view name) {
  if (folder == ".") return std::string(name);
  return folder + (folder.ends_with('/') ? "" : "/") + std::string(name);
}

std::string FolderOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return std::string(slash == std::string_view::npos ? "."
                                                     : path.substr(0, slash == 0 ? 1 : slash));
}

}  // namespace tickscope::internal
