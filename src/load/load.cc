#include "load/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <utility>

#include "load/place_in_run.h"
#include "load/tolerance.h"
#include "load/turns.h"
#include "model/build/merge.h"

namespace tickscope::internal {
namespace {

// Each file that is being read holds a whole profile in memory. Further jobs scan these files.
constexpr unsigned kMaxFilesAtOnce = 4;

class FileLoader {
 public:
  FileLoader(RecordedRuns& runs, const std::vector<std::string>& files, const LoadOptions& options,
             Notes& notes)
      : disk_(runs.disk()), files_(files), options_(options), notes_(notes) {
    for (const std::string& file : files) {
      // This throws for a run of a newer format, which stops the work before any log is read.
      recorded_.push_back(runs.Find(file, notes));
      const FileStatus status = disk_.Status(file).value_or(FileStatus());
      sizes_.push_back(status.size_bytes);
      // A read from a pipe cannot be abandoned, and one program may be writing to several in turn.
      if (file == "-" || status.kind != FileStatus::Kind::kRegular) files_at_once_ = 1;
    }
    RestartMerger();
  }

  Profile Load() && {
    RunInTurns(files_.size(), files_at_once_, [&](size_t i, const Turn& turn) {
      Notes own_notes;
      std::exception_ptr failure;
      try {
        Import(i, turn, own_notes);
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
      turn.Await();
      for (const Note& note : own_notes.all())
        notes_.Add(note.kind, note.text, {note.file, note.line}, note.count);
      if (failure)
        TryToRead(files_[i], tolerance_, problems_, [&] { std::rethrow_exception(failure); });
    });
    ReportProblems(problems_, files_.size(), notes_);
    Profile profile = std::move(*merger_).Finish();
    profile.lacks_part = lacks_part_ || !problems_.empty();
    return profile;
  }

 private:
  // Shares the jobs by size between file `i` and those that will be read beside it. A large log
  // among small ones is thus scanned with all of them, as a single log is.
  unsigned ScanJobsFor(size_t i) const {
    const unsigned jobs = options_.import.scan.jobs;
    const size_t end = std::min(sizes_.size(), i + files_at_once_);
    const double total = std::accumulate(sizes_.data() + i, sizes_.data() + end, 0.0);
    if (total == 0) return jobs;
    return std::max(1L, std::lround(static_cast<double>(sizes_[i]) / total * jobs));
  }

  void Import(size_t i, const Turn& turn, Notes& own_notes) {
    const std::optional<RecordedRuns::Found>& recorded = recorded_[i];
    Input input(disk_, files_[i]);
    uint64_t bytes_told = 0;
    ImportOptions import = options_.import;
    import.scan.jobs = ScanJobsFor(i);
    import.end_is_explained = recorded && recorded->run.is_cut_short();
    import.on_progress = [&] { turn.StopIfAbandoned();
    const uint64_t bytes = input.stored_bytes_read();
    const std::lock_guard lock(progress_mutex_);
    bytes_read_ += bytes - std::exchange(bytes_told, bytes);
    if (options_.on_progress) options_.on_progress(bytes_read_);
  };
  if (import.on_module) {
    import.on_module = [&](const LoadedModule& module) { turn.Await();
    options_.import.on_module(module);
  };
} ReadInput(input, import, own_notes, [&](Profile part) {
  turn.Await();
  if (recorded) PlaceInRun(recorded->run, recorded->log, import.correct_states, part, own_notes);
  Merge(files_[i], std::move(part));
});
import.on_progress();
}  // namespace

// Profiles of different measures cannot be merged, and the merger refuses the later one. But a
// heap profile should not hide a folder's CPU profiles merely because its name sorts first.
void Merge(const std::string& file, Profile part) {
  if (!is_measure_settled_ && part.measure.is_time() && !provisional_files_.empty()) {
    for (const std::string& other : provisional_files_) {
      problems_.push_back(fmt::format(
          "{}: it does not measure time, as {} does; give them to separate commands", other, file));
    }
    RestartMerger();
  }
  is_measure_settled_ =
      is_measure_settled_ || part.measure.is_time() || !tolerance_.MayPassOver(file);
  lacks_part_ |= part.lacks_part;
  merger_->Add(std::move(part));
  if (!is_measure_settled_) provisional_files_.push_back(file);
}

void RestartMerger() {
  merger_.emplace(options_.import.keep_all_code ? ProfileMerger::EqualCode::kKeptApart
                                                : ProfileMerger::EqualCode::kShared);
}

// These do not change once the threads have started.
const Files& disk_;
const std::vector<std::string>& files_;
const LoadOptions& options_;
const Tolerance tolerance_{options_.named, options_.import.strict};
std::vector<std::optional<RecordedRuns::Found>> recorded_;
std::vector<uint64_t> sizes_;
unsigned files_at_once_ = std::clamp(options_.import.scan.jobs, 1U, kMaxFilesAtOnce);

// These belong to the file whose turn it is.
Notes& notes_;
std::optional<ProfileMerger> merger_;
std::vector<std::string> problems_;
std::vector<std::string> provisional_files_;  // Merged, but dropped if a file measures time.
bool is_measure_settled_ = false;
bool lacks_part_ = false;

std::mutex progress_mutex_;
uint64_t bytes_read_ = 0;
};  // namespace tickscope::internal

}  // namespace

Profile LoadProfile(RecordedRuns& runs, const std::vector<std::string>& files,
                    const LoadOptions& options, Notes& notes) {
  return FileLoader(runs, files, options, notes).Load();
}

Profile LoadProfile(const Files& disk, const std::vector<std::string>& files,
                    const LoadOptions& options, Notes& notes) {
  RecordedRuns runs(disk);
  return LoadProfile(runs, files, options, notes);
}

}  // namespace tickscope::internal
