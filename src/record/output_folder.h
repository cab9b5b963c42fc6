#pragma once

#include <optional>
#include <string>

#include "os/files/line_writer.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

// The folder that a run is being recorded into. Unless it is kept, all that was made is removed.
class OutputFolder {
 public:
  // Claims `path`, or a new folder named after the time. Throws Error if it holds an earlier run or
  // cannot be written, and then leaves nothing behind.
  OutputFolder(const std::optional<std::string>& path, const RunFile& run);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::string& path() const { return path_; }
  bool HoldsLogs() const;
  bool WasRemoved() const;  // Or emptied, as a build does with its output folder.
  void Keep() { is_kept_ = true; }

  // Throws Error.
  void AddToRunFile(std::string_view line);

  // V8 says nothing when it cannot write its log, and the disk may have room again later. So call
  // NoticeFullDisk() now and then; FindWriteError() then gives the reason, or empty text for none.
  void NoticeFullDisk();
  std::string FindWriteError();

 private:
  explicit OutputFolder(std::string path) : path_(std::move(path)) {}
  void Claim();
  void CreateNamedByTime();

  std::string path_;
  std::optional<LineWriter> run_file_;
  bool is_new_ = false;
  bool ignores_itself_ = false;
  bool is_kept_ = false;
  bool was_full_ = false;
};

// Throws Error unless this process can make a file in `folder`. V8 writes a log that it cannot open
// to standard output, so ask this before starting an engine.
void RequireRoomForLog(const std::string& folder);

}  // namespace tickscope::internal
