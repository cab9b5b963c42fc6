#include "support/scratch_folder.h"

#include <cstdlib>
#include <filesystem>

#include "base/error.h"
#include "base/io/sink.h"
#include "os/files/file_sinks.h"
#include "os/last_error.h"

namespace tickscope::internal {

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() / "tickscope-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw Error(LastError().message());
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::Write(std::string_view name, std::string_view contents) const {
  std::string path = PathOf(name);
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  const auto file = OpenFileSink(path);
  file->Write(contents);
  file->Close();
  return path;
}

}  // namespace tickscope::internal
