// os/files/real_files.h, for a host.

#include <algorithm>
#include <functional>

#include "os/descriptor.h"
#include "os/files/folders.h"
#include "os/files/real_files.h"
#include "os/hosted/host.h"
#include "os/portable/file_rules.h"

namespace tickscope::internal {
namespace {

class HostSource final : public ByteSource {
 public:
  explicit HostSource(const std::string& path) : name_(path == "-" ? "stdin" : path) {
    const HostReply reply = AskHost("open", path, "r");
    if (reply.error()) RefuseToRead(name_, reply.error());
    file_ = Descriptor(static_cast<int>(reply.value().Integer().value_or(-1)));
  }

  size_t Read(char* buffer, size_t capacity) override {
    std::error_code error;
    const size_t count = ReadFromHost(file_.number(), buffer, capacity, error);
    if (error) RefuseToRead(name_, error);
    return count;
  }

  // Throws Error, whose text is only the cause, unless it can read all of that part.
  void ReadAt(size_t offset, char* buffer, size_t size) {
    AskHost("seek", file_.number(), offset);
    for (size_t filled = 0; filled < size;) {
      const size_t count = Read(buffer + filled, size - filled);
      if (count == 0) throw Error("it was cut short while it was read");
      filled += count;
    }
  }

 private:
  std::string name_;
  Descriptor file_;
};

class HostFiles final : public Files {
 public:
  std::unique_ptr<ByteSource> Open(const std::string& path) const override {
    return std::make_unique<HostSource>(path);
  }

  MappedBytes Map(const std::string& path) const override {
    return MapParts(path, [](std::string_view bytes, const FillPart& fill) { fill(bytes); });
  }

  // A host cannot map a file, so this copies it. Memory that is never filled costs nothing.
  MappedBytes MapParts(const std::string& path, const ChooseParts& choose) const override {
    struct Copy {
      std::unique_ptr<char[]> storage;
      std::string_view bytes;
    };
    const std::optional<FileStatus> status = Status(path);
    if (!status) return nullptr;
    if (status->kind != FileStatus::Kind::kRegular) throw Error("it is not a regular file");
    if (status->size_bytes > uint64_t{2} << 30) throw Error("it is too large for a 32-bit build");
    const auto size = static_cast<size_t>(status->size_bytes);
    const auto copy = std::make_shared<Copy>();
    copy->storage.reset(new char[size]);  // NOLINT(modernize-make-unique): that would clear it.
    HostSource source(path);
    copy->bytes = {copy->storage.get(), size};
    choose(copy->bytes, [&](std::string_view part) {
      if (part.empty()) return;
      const auto offset = static_cast<size_t>(part.data() - copy->bytes.data());
      source.ReadAt(offset, copy->storage.get() + offset, part.size());
    });
    return {copy, &copy->bytes};
  }

  std::optional<FileStatus> Status(const std::string& path) const override {
    using enum FileStatus::Kind;
    const HostReply reply = AskHost("status", path);
    if (reply.error()) return std::nullopt;
    const Json found = reply.value();
    const auto nanoseconds = [&](std::string_view key) {
      return static_cast<int64_t>(found[key].Number().value_or(0) * 1e6);
    };
    const auto digest = [&](std::string_view key) {
      return uint64_t{std::hash<std::string_view>()(found[key].Text())};
    };
    const FileStatus::Kind other_kind = found["kind"].Text() == "folder" ? kFolder : kOther;
    return FileStatus{found["kind"].Text() == "file" ? kRegular : other_kind,
                      static_cast<uint64_t>(found["size"].Number().value_or(0)),
                      nanoseconds("modifiedMs"),
                      nanoseconds("createdMs"),
                      {digest("device"), std::stoull(std::string(found["number"].Text()))}};
  }

  std::vector<std::string> List(const std::string& folder, FileStatus::Kind kind) const override {
    return ListOfKind(folder, kind);
  }

  std::string RealPath(const std::string& path) const override {
    const HostReply reply = AskHost("realPath", path);
    return reply.error() ? path : reply.text();
  }

  std::optional<std::string> Variable(const char* name) const override {
    const HostReply reply = AskHost("variable", std::string_view(name));
    return reply.value().String() ? std::optional(reply.text()) : std::nullopt;
  }
};

}  // namespace

const Files& RealFiles() {
  static const HostFiles files;
  return files;
}

std::string AbsolutePath(const std::string& path) { return AskHost("absolutePath", path).text(); }

bool IsSymbolicLink(const std::string& path) {
  return AskHost("isLink", path).value().Boolean().value_or(false);
}

void Descriptor::Close() {
  if (number_ >= 0) AskHost("close", std::exchange(number_, -1));
}

std::vector<std::string> NamesIn(const std::string& folder, std::error_code* error) {
  const HostReply reply = AskHost("list", folder);
  if (error != nullptr) *error = reply.error();
  std::vector<std::string> names(reply.value().size());
  for (size_t i = 0; i < names.size(); ++i) names[i] = reply.value()[i].Text();
  return names;
}

}  // namespace tickscope::internal
