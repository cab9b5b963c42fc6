#include "load/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/turns.h"
#include "load/chosen_measure.h"
#include "load/place_in_run.h"
#include "load/tolerance.h"
#include "load/unknown_share.h"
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
      // The future holds on to an error until it is this file's turn to report it.
      auto outcome = std::async(std::launch::deferred, [&] { Import(i, turn, own_notes); });
      outcome.wait();
      turn.Await();
      for (const Note& note : own_notes.all())
        notes_.Add(note.kind, note.text, {note.file, note.line}, note.count);
      TryToRead(files_[i], tolerance_, problems_, [&] { outcome.get(); });
    });
    ReportProblems(problems_, files_.size(), notes_);
    unknown_.Report(notes_);
    Profile profile = std::move(*merger_).Finish();
    profile.lacks_part |= !problems_.empty();
    return profile;
  }

 private:
  // Shares the jobs by size between file `i` and those that will be read beside it. A large log
  // among small ones is thus scanned with all of them, as a single log is.
  unsigned ScanJobsFor(size_t i) const {
    const unsigned jobs = options_.importing.scan.jobs;
    const size_t end = std::min(sizes_.size(), i + files_at_once_);
    const double total = std::accumulate(sizes_.data() + i, sizes_.data() + end, 0.0);
    if (total == 0) return jobs;
    return std::max(1L, std::lround(static_cast<double>(sizes_[i]) / total * jobs));
  }

  void Import(size_t i, const Turn& turn, Notes& own_notes) {
    const std::optional<RecordedRuns::Found>& recorded = recorded_[i];
    Input input(disk_, files_[i]);
    uint64_t bytes_told = 0;
    ImportOptions options = options_.importing;
    options.scan.jobs = ScanJobsFor(i);
    options.expected_bytes = sizes_[i];
    options.end_is_explained = recorded && recorded->run.is_cut_short();
    options.on_progress = [&] {
      turn.StopIfAbandoned();
      const uint64_t bytes = input.stored_bytes_read();
      const std::lock_guard lock(progress_mutex_);
      bytes_read_ += bytes - std::exchange(bytes_told, bytes);
      if (options_.on_progress) options_.on_progress(bytes_read_);
    };
    if (options.on_module) {
      options.on_module = [&](const LoadedModule& module) {
        turn.Await();
        options_.importing.on_module(module);
      };
    }
    if (recorded) options.read_log_with_mark = std::bind_front(ReadLogWithMark, *recorded);
    const std::optional<ExactStacks> exact =
        recorded && options.uses_exact_stacks
            ? ReadExactStacks(recorded->run, recorded->log, own_notes)
            : std::nullopt;
    std::vector<uint64_t> tick_addresses;
    if (exact) {
      options.fallback_script_urls = &exact->script_urls();
      options.tick_addresses = &tick_addresses;
    }
    ReadInput(input, options, own_notes, [&](Profile part) {
      RequireChosenMeasure(files_[i], part.measure, options.measure);
      std::vector<std::optional<Micros>> tick_times;
      if (exact) tick_times = exact->Apply(tick_addresses, part);
      turn.Await();
      if (recorded)
        PlaceInRun(recorded->run, recorded->log, options.correct_states, tick_times, part,
                   own_notes);
      Merge(files_[i], std::move(part), own_notes);
    });
    options.on_progress();
  }

  // Profiles of different measures cannot be merged, and the merger refuses the later one. But a
  // heap profile should not hide a folder's CPU profiles merely because its name sorts first.
  void Merge(const std::string& file, Profile part, const Notes& own_notes) {
    if (!is_measure_settled_ && part.measure.is_time() && !provisional_files_.empty()) {
      for (const std::string& other : provisional_files_) {
        problems_.push_back(
            fmt::format("{}: it does not measure time, as {} does; give them to separate commands",
                        other, file));
      }
      RestartMerger();
    }
    is_measure_settled_ =
        is_measure_settled_ || part.measure.is_time() || !tolerance_.MayPassOver(file);
    UnknownShare with_part = unknown_;  // A part that the merger refuses must not count.
    with_part.Add(part, own_notes);
    merger_->Add(std::move(part));
    unknown_ = std::move(with_part);
    if (!is_measure_settled_) provisional_files_.push_back(file);
  }

  void RestartMerger() {
    unknown_ = {};
    merger_.emplace(options_.importing.keep_all_code ? ProfileMerger::EqualCode::kKeptApart
                                                     : ProfileMerger::EqualCode::kShared);
  }

  // These do not change once the threads have started.
  const Files& disk_;
  const std::vector<std::string>& files_;
  const LoadOptions& options_;
  const Tolerance tolerance_{options_.named, options_.importing.strict};
  std::vector<std::optional<RecordedRuns::Found>> recorded_;
  std::vector<uint64_t> sizes_;
  unsigned files_at_once_ = std::clamp(options_.importing.scan.jobs, 1U, kMaxFilesAtOnce);

  // These belong to the file whose turn it is.
  Notes& notes_;
  std::optional<ProfileMerger> merger_;
  UnknownShare unknown_;
  std::vector<std::string> problems_;
  std::vector<std::string> provisional_files_;  // Merged, but dropped if a file measures time.
  bool is_measure_settled_ = false;

  std::mutex progress_mutex_;
  uint64_t bytes_read_ = 0;
};

}  // namespace

Profile LoadProfile(RecordedRuns& runs, const std::vector<std::string>& files,
                    const LoadOptions& options, Notes& notes) {
  const std::vector<std::string> chosen =
      FilesWithMeasure(runs, files, options.importing.measure, notes);
  return FileLoader(runs, chosen, options, notes).Load();
}

}  // namespace tickscope::internal
