#include "record/output_folder.h"

#include <fmt/core.h>

#include <array>
#include <ctime>

#include "base/error.h"
#include "os/files/disk_space.h"
#include "os/files/file_sinks.h"
#include "os/files/folders.h"
#include "os/files/real_files.h"
#include "run_folder/cpu_file.h"

namespace tickscope::internal {
namespace {

[[noreturn]] void FailToCreateFolder(const std::string& path, std::error_code error) {
  throw Error("{}: cannot create the folder: {}; name another with -o", path, error.message());
}

}  // namespace

// This delegates to the private constructor so that the destructor runs, and cleans up, if the body
// throws.
OutputFolder::OutputFolder(const std::optional<std::string>& path, const RunFile& run)
    : OutputFolder(path.value_or("")) {
  path ? Claim() : CreateNamedByTime();
  run_file_.emplace(RunFilePath(path_), LineWriter::Mode::kCreate);
  run_file_->Add(HeaderLine(run));
  run_file_->Reserve();
}

OutputFolder::~OutputFolder() {
  if (is_kept_) return;
  if (run_file_) {
    RemoveFile(RunFilePath(path_));
    RemoveFile(PathIn(path_, kCpuFileName));
  }
  if (ignores_itself_) RemoveFile(path_ + "/.gitignore");
  if (is_new_) RemoveFolderIfEmpty(path_);
}

void OutputFolder::Claim() {
  std::error_code error;
  is_new_ = CreateFolders(path_, error);
  if (error) FailToCreateFolder(path_, error);
  if (HoldsLogs() || FindRunFile(RealFiles(), path_))
    throw Error(path_ + ": already holds a recording; remove it, or name another folder with -o");
}

void OutputFolder::CreateNamedByTime() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 64> name{};
  std::strftime(name.data(), name.size(), "tickscope-%Y%m%d-%H%M%S", std::localtime(&now));
  path_ = name.data();
  for (int number = 2; const std::error_code error = CreateFolder(path_); ++number) {
    if (error != std::errc::file_exists) FailToCreateFolder(path_, error);
    path_ = fmt::format("{}-{}", name.data(), number);
  }
  is_new_ = ignores_itself_ = true;
  WriteWholeFile(path_ + "/.gitignore", "*\n");
}

bool OutputFolder::HoldsLogs() const {
  for (const std::string& name : NamesIn(path_)) {
    if (ParseRecordedName(name) || name == "v8.log" || name.ends_with("-v8.log")) return true;
  }
  return false;
}

void OutputFolder::RemoveLogs() const {
  for (const std::string& name : NamesIn(path_)) {
    if (ParseRecordedName(name)) RemoveFile(PathIn(path_, name));
  }
}

bool OutputFolder::WasRemoved() const { return !RealFiles().Status(RunFilePath(path_)); }

void OutputFolder::NoticeFullDisk() { was_full_ |= IsDiskFull(path_); }

std::string OutputFolder::FindWriteError() {
  NoticeFullDisk();
  return was_full_ ? std::make_error_code(std::errc::no_space_on_device).message()
                   : WhyLogsCannotGrow(path_);
}

void RequireRoomForLog(const std::string& folder) {
  if (const std::error_code error = TryToWriteIn(folder, 0)) {
    throw Error("{}: cannot write a log there: {}; name another folder with -o", folder,
                error.message());
  }
}

}  // namespace tickscope::internal
