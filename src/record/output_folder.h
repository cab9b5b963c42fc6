#pragma once

#include <optional>
#include <string>

#include "os/files/line_writer.h"
#include "run_folder/run_file.h"

namespace tickscope::internal {

// The folder that a run is being recorded into. Unless Keep() is called, the destructor removes the
// files that the recorder wrote, and the folder too if it is new and then empty.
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
  // Whether the folder was removed or emptied, as a build does with its output folder.
  bool WasRemoved() const;
  // For a recording that is given up. The folder held no logs when it was claimed.
  void RemoveLogs() const;
  void Keep() { is_kept_ = true; }

  // Throws Error.
  void AddToRunFile(std::string_view line) { run_file_->Add(line); }

  // V8 says nothing when it cannot write its log, and the disk may have room again by the end of
  // the run. So call NoticeFullDisk() now and then during the run. FindWriteError() afterwards says
  // why the logs may be cut short, or returns empty text.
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

// Throws Error unless this process can create a file in `folder`. Call it before starting an
// engine: if V8 cannot open its log, it writes the log to standard output.
void RequireRoomForLog(const std::string& folder);

}  // namespace tickscope::internal
