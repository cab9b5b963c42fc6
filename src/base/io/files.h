#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/io/byte_source.h"

namespace tickscope::internal {

struct FileStatus {
  enum class Kind : uint8_t { kRegular, kFolder, kOther };

  Kind kind = Kind::kOther;
  uint64_t size_bytes = 0;
  int64_t modified_ns = 0;
  int64_t created_ns = 0;  // Equal to `modified_ns` if the file system does not say.
  std::pair<uint64_t, uint64_t> identity;  // Equal for all the names of one file.
};

// A file's contents, which stay in place while a copy of the pointer lives.
using MappedBytes = std::shared_ptr<const std::string_view>;

// The only way in which the code that reads profiles reaches the outside world. The layer `os`
// implements it for this machine. Any thread may call it.
class Files {
 public:
  virtual ~Files() = default;

  // Opens a file or a pipe that the user named, or standard input for "-". Throws Error.
  virtual std::unique_ptr<ByteSource> Open(const std::string& path) const = 0;

  // For binaries, which are large and read only in part. Returns null if there is no such file.
  // Throws Error, whose text is only the cause, if it is not a readable regular file.
  virtual MappedBytes Map(const std::string& path) const = 0;

  // The same, for a caller that needs only some parts. Where files are copied and not mapped,
  // `choose` gets the unfilled bytes, and only the parts that it passes to `fill` can be read.
  using FillPart = std::function<void(std::string_view part)>;
  using ChooseParts = std::function<void(std::string_view bytes, const FillPart& fill)>;
  virtual MappedBytes MapParts(const std::string& path, const ChooseParts& /*choose*/) const {
    return Map(path);
  }

  // Follows symbolic links, and takes "-" for standard input. Nothing if there is no such file.
  virtual std::optional<FileStatus> Status(const std::string& path) const = 0;

  // The names of a folder's entries of one kind, sorted. Throws Error.
  virtual std::vector<std::string> List(const std::string& folder, FileStatus::Kind kind) const = 0;

  // The absolute path, with symbolic links resolved in the part that exists.
  virtual std::string RealPath(const std::string& path) const = 0;

  // An environment variable, for those that say where a tool keeps its files.
  virtual std::optional<std::string> Variable(const char* name) const = 0;

  bool Is(const std::string& path, FileStatus::Kind kind) const {
    const std::optional<FileStatus> status = Status(path);
    return status && status->kind == kind;
  }

  // A copy of a regular file's bytes. Nothing if it cannot be read or is larger than a gibibyte.
  // It never opens a pipe or a device, so it is safe for a path that an input names.
  std::optional<std::string> ReadWhole(const std::string& path) const;

  // Up to `most_bytes` from the start of a regular file. Empty if it cannot be read.
  std::string ReadStart(const std::string& path, size_t most_bytes) const;
};

std::string PathIn(const std::string& folder, std::string_view name);

// What comes before the path's last slash, or "." if it has none.
std::string FolderOf(std::string_view path);

}  // namespace tickscope::internal
