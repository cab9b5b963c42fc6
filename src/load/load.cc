#include "load/load.h"

#include "load/place_in_run.h"
#include "load/tolerance.h"
#include "model/build/merge.h"

namespace tickscope::internal {

Profile LoadProfile(const Files& disk, const std::vector<std::string>& files,
                    const LoadOptions& options, Notes& notes) {
  ProfileMerger merger(options.import.keep_all_code ? ProfileMerger::EqualCode::kKeptApart
                                                    : ProfileMerger::EqualCode::kShared);
  RecordedRuns runs(disk);
  uint64_t bytes_before = 0;
  bool lacks_part = false;
  for (const std::string& file : files) runs.Find(file, notes);  // A newer format stops all work.
  const bool read_all =
      ReadWhatCanBeRead(files, {options.named, options.import.strict}, notes, [&](size_t i) {
        Input input(disk, files[i]);
        ImportOptions import = options.import;
        const auto tell_progress = [&] {
          options.on_progress(bytes_before + input.stored_bytes_read());
        };
        if (options.on_progress) import.on_progress = tell_progress;
        const auto recorded = runs.Find(files[i], notes);
        const bool is_cut_short = recorded && recorded->run.is_cut_short();
        import.end_is_explained = is_cut_short;
        ReadInput(input, import, notes, [&](Profile part) {
          if (recorded)
            PlaceInRun(recorded->run, recorded->log, import.correct_states, part, notes);
          lacks_part |= part.lacks_part;
          merger.Add(std::move(part));
        });
        if (is_cut_short || (recorded && recorded->run.is_unfinished())) lacks_part = true;
        bytes_before += input.stored_bytes_read();
      });
  Profile profile = std::move(merger).Finish();
  profile.lacks_part = lacks_part || !read_all;
  return profile;
}

}  // namespace tickscope::internal
