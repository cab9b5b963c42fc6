#include "load/chosen_measure.h"

#include <fmt/core.h>

#include <map>

#include "base/error.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "load/formats.h"

namespace tickscope::internal {
namespace {

void NoteMissingHeapFiles(const RecordedRun& run, const RecordedLog& log, bool lacks_main,
                          Notes& notes) {
  if (!run.file.options.heap) return;
  if (lacks_main) {
    notes.Add("heap-missing",
              fmt::format("process {} saved no heap samples: it was killed, was stuck when it was "
                          "stopped, or is not Node 18 or later; with --duration they are saved "
                          "while it runs",
                          log.process.process_id),
              {run.folder});
  } else {
    notes.Add("heap-of-worker-missing",
              "a worker's heap samples are missing, because it did not end by itself; with "
              "--duration they are saved while it runs",
              {run.folder});
  }
}

// The process's heap files, with the main thread's first.
void AddHeapFilesOf(const RecordedRun& run, const RecordedLog& log, std::vector<std::string>& paths,
                    Notes& notes) {
  std::vector<const RecordedLog*> found;
  for (const auto& [name, file] : run.heap_files) {
    const std::string plain(WithoutCompressionEnding(name));
    if (file.record == log.record && (plain == name || !run.heap_files.contains(plain)))
      found.push_back(&file);
  }
  SortBy(found, &RecordedLog::is_worker);
  for (const RecordedLog* file : found) paths.push_back(file->path);
  const bool lacks_main = found.empty() || found.front()->is_worker;
  // The outside sampler also has files for threads without a heap.
  const auto threads = std::count_if(run.logs.begin(), run.logs.end(), [&](const RecordedLog& any) {
    return any.record == log.record && !run.file.is_attached;
  });
  if (lacks_main || std::ssize(found) < threads) NoteMissingHeapFiles(run, log, lacks_main, notes);
}

}  // namespace

std::vector<std::string> HeapFilesFor(RecordedRuns& runs, const std::vector<std::string>& files,
                                      Notes& notes) {
  std::vector<std::string> paths;
  std::map<const ProcessRecord*, bool> is_seen;
  for (const std::string& file : files) {
    const std::optional<RecordedRuns::Found> found = runs.Find(file, notes);
    if (!found || ParseHeapFileName(BaseName(file))) {
      paths.push_back(file);
    } else if (!std::exchange(is_seen[found->log.record.get()], true)) {
      AddHeapFilesOf(found->run, found->log, paths, notes);
    }
  }
  return paths;
}

std::vector<std::string> FilesWithMeasure(RecordedRuns& runs, const std::vector<std::string>& files,
                                          MeasureChoice choice, Notes& notes) {
  if (!IsMemory(choice) || files.empty()) return files;
  std::vector<std::string> paths = HeapFilesFor(runs, files, notes);
  if (!paths.empty()) return paths;
  if (const Note* cause = notes.Find("heap-missing")) throw Error(Describe(*cause));
  throw Error("{}: the run has no heap samples; record it with --heap", FolderOf(files.front()));
}

Profile ReadLogWithMark(const RecordedRuns::Found& heap_file, std::string_view mark) {
  // Only Node's own start-up comes before the mark.
  constexpr size_t kMostBytesBeforeMark = size_t{16} << 20;
  Profile found;
  for (const RecordedLog& log : heap_file.run.logs) {
    if (log.record != heap_file.log.record) continue;
    Notes unheard;  // The commands that read the log for its time report its faults.
    try {
      Input input(*heap_file.run.disk, log.path);
      if (!Contains(input.Peek(kMostBytesBeforeMark), fmt::format(" {}:", mark))) continue;
      ReadInput(input, {.keep_all_code = true}, unheard,
                [&](Profile part) { found = std::move(part); });
      break;
    } catch (const Error&) {
      continue;
    }
  }
  return found;
}

void RequireChosenMeasure(const std::string& file, const Measure& measure, MeasureChoice choice) {
  if (choice == MeasureChoice::kDefault || NamesMemory(measure.name, choice) ||
      (choice == MeasureChoice::kTime && measure.is_time()))
    return;
  throw Error("{}: it measures {}, so --measure {} finds nothing; leave that out{}", file,
              measure.name, kMeasureChoiceNames[Index(choice)],
              IsMemory(choice) ? ", or record with `tickscope run --heap`" : "");
}

}  // namespace tickscope::internal
