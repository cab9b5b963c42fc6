#include "record/run_folder.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <filesystem>

#include "base/error.h"
#include "base/sink.h"

namespace tickscope::internal {

RunFolder::RunFolder(const std::optional<std::string>& path, const RunFile& run)
    : path_(path.value_or("")) {
  path ? Claim() : CreateNamedByTime();
  CreateRunFile(path_, run);
}

RunFolder::~RunFolder() {
  if (is_kept_) return;
  unlink(RunFilePath(path_).c_str());
  if (ignores_itself_) unlink((path_ + "/.gitignore").c_str());
  if (is_new_) rmdir(path_.c_str());
}

void RunFolder::Claim() {
  std::error_code error;
  is_new_ = std::filesystem::create_directories(path_, error);
  if (error) {
    throw Error(fmt::format("{}: cannot create the folder: {}; name another with -o", path_,
                            error.message()));
  }
  if (HoldsLogs() || access(RunFilePath(path_).c_str(), F_OK) == 0)
    throw Error(path_ + ": already holds a recording; remove it, or name another folder with -o");
}

void RunFolder::CreateNamedByTime() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 64> name{};
  std::strftime(name.data(), name.size(), "tickscope-%Y%m%d-%H%M%S", localtime_r(&now, &local));
  path_ = name.data();
  for (int number = 2; mkdir(path_.c_str(), 0777) != 0; ++number) {
    if (errno != EEXIST) {
      throw Error(fmt::format("{}: cannot create the folder: {}; name another with -o", path_,
                              LastSystemError()));
    }
    path_ = fmt::format("{}-{}", name.data(), number);
  }
  is_new_ = ignores_itself_ = true;
  const auto ignore = OpenFileSink(path_ + "/.gitignore");
  ignore->Write("*\n");
  ignore->Close();
}

bool RunFolder::HoldsLogs() const {
  std::error_code error;
  for (std::filesystem::directory_iterator at(path_, error), end; !error && at != end;
       at.increment(error)) {
    const std::string name = at->path().filename();
    if (ParseRecordedName(name) || name == "v8.log" || name.ends_with("-v8.log")) return true;
  }
  return false;
}

}  // namespace tickscope::internal
