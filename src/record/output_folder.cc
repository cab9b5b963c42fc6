#include "record/output_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <filesystem>

#include "base/error.h"
#include "base/io/sink.h"
#include "os/files/file_sinks.h"
#include "os/files/real_files.h"
#include "run_folder/cpu_file.h"

namespace tickscope::internal {
namespace {

// Makes a file of that size and removes it again. Returns 0, or the `errno` of the failure.
int TryToWriteIn(const std::string& folder, size_t size_bytes) {
  std::string path = folder + "/.probe-XXXXXX";
  const int file = mkostemp(path.data(), O_CLOEXEC);
  if (file < 0) return errno;
  unlink(path.c_str());
  const int error = size_bytes == 0 ? 0 : posix_fallocate(file, 0, static_cast<off_t>(size_bytes));
  close(file);
  return error;
}

}  // namespace

// Once the other constructor has run, the destructor cleans up after a failure in this one.
RunFolder::RunFolder(const std::optional<std::string>& path, const RunFile& run)
    : RunFolder(path.value_or("")) {
  path ? Claim() : CreateNamedByTime();
  run_file_.emplace(RunFilePath(path_), JsonLinesWriter::Mode::kCreate);
  run_file_->Add(HeaderLine(run));
  run_file_->Reserve();
}

RunFolder::~RunFolder() {
  if (is_kept_) return;
  if (run_file_) {
    unlink(RunFilePath(path_).c_str());
    unlink(fmt::format("{}/{}", path_, kCpuFileName).c_str());
  }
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
  if (HoldsLogs() || FindRunFile(RealFiles(), path_))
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

bool RunFolder::WasRemoved() const { return access(RunFilePath(path_).c_str(), F_OK) != 0; }

void RunFolder::AddToRunFile(std::string_view line) {
  if (run_file_) run_file_->Add(line);
}

void RunFolder::NoticeFullDisk() {
  struct statvfs volume {};
  was_full_ |= statvfs(path_.c_str(), &volume) == 0 && volume.f_blocks > 0 &&
               (geteuid() == 0 ? volume.f_bfree : volume.f_bavail) == 0;
}

std::string RunFolder::FindWriteError() {
  NoticeFullDisk();
  if (was_full_) return std::strerror(ENOSPC);
  // A quota does not show in the free space, but in a write that fails.
  constexpr size_t kTrialBytes = 64 << 10;
  rlimit size_limit{};
  getrlimit(RLIMIT_FSIZE, &size_limit);
  const int error = TryToWriteIn(path_, std::min<rlim_t>(kTrialBytes, size_limit.rlim_cur));
  if (error == ENOSPC || error == EDQUOT) return std::strerror(error);
  std::error_code ignored;
  for (std::filesystem::directory_iterator at(path_, ignored), end; !ignored && at != end;
       at.increment(ignored)) {
    std::error_code no_size;
    if (at->file_size(no_size) == size_limit.rlim_cur && !no_size)
      return "a log reached the file size limit, `ulimit -f`";
  }
  return "";
}

void RequireRoomForLog(const std::string& folder) {
  if (const int error = TryToWriteIn(folder, 0); error != 0) {
    throw Error(fmt::format("{}: cannot write a log there: {}; name another folder with -o", folder,
                            std::strerror(error)));
  }
}

}  // namespace tickscope::internal
