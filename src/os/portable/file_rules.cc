#include "os/portable/file_rules.h"

#include <algorithm>

#include "os/files/file_sinks.h"
#include "os/files/folders.h"
#include "os/files/real_files.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void ThrowForFailedRead(const std::string& message, std::error_code error) {
  if (error == std::errc::permission_denied || error == std::errc::operation_not_permitted)
    throw Error(message);
  throw ReadFault(message);
}

}  // namespace

void RefuseToRead(const std::string& name, std::error_code error) {
  ThrowForFailedRead(
      fmt::format("{}: cannot read: {}; check the path and its permissions", name, error.message()),
      error);
}

void RefuseToWrite(const std::string& name, std::error_code error) {
  throw OutputError("{}: cannot write: {}; check the folder, its permissions and free space", name,
                    error.message());
}

void RefuseToRecord(const std::string& path, std::error_code error) {
  throw Error("{}: cannot write: {}; name another folder with -o", path, error.message());
}

void RefuseToWriteTool(const std::string& path, std::error_code error) {
  throw Error("{}: cannot write: {}; set TMPDIR to another folder", path, error.message());
}

std::vector<std::string> ListOfKind(const std::string& folder, FileStatus::Kind kind) {
  std::error_code error;
  std::vector<std::string> names = NamesIn(folder, &error);
  if (error) {
    ThrowForFailedRead(fmt::format("{}: cannot list the folder: {}; check its permissions", folder,
                                   error.message()),
                       error);
  }
  std::erase_if(
      names, [&](const std::string& name) { return !RealFiles().Is(folder + "/" + name, kind); });
  std::sort(names.begin(), names.end());
  return names;
}

void WriteWholeFile(const std::string& path, std::string_view contents) {
  const std::unique_ptr<Sink> file = OpenFileSink(path);
  file->Write(contents);
  file->Close();
}

}  // namespace tickscope::internal
