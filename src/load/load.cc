#include "load/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/text/json_reader.h"
#include "import/cpuprofile/cpuprofile_import.h"
#include "import/folded/folded_import.h"
#include "import/jsc/trace.h"
#include "import/pprof/pprof_import.h"
#include "import/v8/import.h"
#include "import/v8/preprocessed/preprocessed_import.h"
#include "load/detect.h"
#include "load/place_in_run.h"
#include "load/tolerance.h"
#include "model/build/merge.h"

namespace tickscope::internal {
namespace {

struct JsonFormat {
  bool (*recognises)(Json root);  // By its keys alone.
  Profile (*import)(Json root, const Origin& origin);
};

Profile ImportJson(std::string text, const Origin& origin) {
  static const std::vector<JsonFormat> formats = {{IsJscTraces, ImportJscTraces},
                                                  {IsCpuprofile, ImportCpuprofile},
                                                  {IsPreprocessed, ImportPreprocessed}};
  const JsonDocument document(std::move(text), origin.name());
  for (const JsonFormat& format : formats) {
    if (format.recognises(document.root())) return format.import(document.root(), origin);
  }
  throw Error(origin.name() +
              ": JSON, but not a profile that tickscope reads; record one with `node --prof "
              "app.js` or `node --cpu-prof app.js`");
}

Profile ImportWholePprof(Input& input, const Origin& origin) {
  const std::string bytes = input.ReadAll(kMaxParsedBytes);
  if (input.cut_short())
    origin.Refuse(fmt::format("after byte {}", bytes.size()), "the pprof data is cut short");
  return ImportPprof(bytes, origin);
}

// Of the whole lines at the start of the input: two or more, unless they are very long.
size_t SizeOfFirstLines(Input& input, size_t bytes) {
  constexpr size_t kMostBytes = size_t{16} << 20;
  for (;; bytes *= 4) {
    const std::string_view head = input.Peek(bytes);
    if (head.size() < bytes) return head.size();
    if (bytes >= kMostBytes || head.find('\n') != head.rfind('\n')) return head.rfind('\n') + 1;
  }
}

// A V8 log may start with anything: a pasted prompt, or the middle of a script. So no text is taken
// for another format if it holds V8's records, and the V8 importer gets what no other claims.
void ImportAnyFormat(Input& input, const ImportOptions& options, Notes& notes,
                     const std::function<void(Profile)>& deliver) {
  constexpr size_t kHeadBytes = size_t{64} << 10;
  const Origin origin(input.name(), options.strict, notes);
  if (StartsLikePprof(input.Peek(kHeadBytes))) return deliver(ImportWholePprof(input, origin));
  if (HoldsV8Record(input.Peek(kHeadBytes))) return ImportV8Log(input, options, notes, deliver);
  if (const auto start = FindJsonStart(input.Peek(kHeadBytes))) {
    std::string text = input.ReadAll(kMaxParsedBytes);
    if (HoldsV8Record(text)) {
      Input log(input.name(), text);
      return ImportV8Log(log, options, notes, deliver);
    }
    std::fill_n(text.begin(), *start, ' ');  // Errors keep their byte offsets.
    // `jsc -d` ends a script's output with this line, which no JSON can hold.
    text.resize(std::min(text.size(), text.rfind("\nEnd: ")));
    return deliver(ImportJson(std::move(text), origin));
  }
  const size_t lines = SizeOfFirstLines(input, kHeadBytes);
  if (!HoldsV8Record(input.Peek(lines + kHeadBytes)) &&
      LooksFolded(input.Peek(lines), input.name()))
    return deliver(ImportFolded(input, origin));
  ImportV8Log(input, options, notes, deliver);
}

}  // namespace

void ReadInput(Input& input, const ImportOptions& options, Notes& notes,
               const std::function<void(Profile)>& deliver) {
  if (input.Peek(1).empty())
    throw Error(input.name() + ": the input is empty; record a log with `node --prof app.js`");
  ImportAnyFormat(input, options, notes, deliver);
  if (input.cut_short() && notes.Find("cut-line") == nullptr) {
    notes.Add("cut-stream", "the compressed data is cut short; what it holds was read",
              {input.name()});
  }
}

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
        Notes explained;  // The run's own note gives the cause of what these would only guess at.
        ReadInput(input, import, is_cut_short ? explained : notes, [&](Profile part) {
          if (recorded)
            PlaceInRun(recorded->run, recorded->log, import.correct_states, part, notes);
          lacks_part |= part.lacks_part;
          merger.Add(std::move(part));
        });
        for (const Note& note : explained.all()) {
          if (note.kind != "cut-line" && note.kind != "no-ticks")
            notes.Add(note.kind, note.text, {note.file, note.line}, note.count);
        }
        if (is_cut_short || (recorded && recorded->run.is_unfinished())) lacks_part = true;
        bytes_before += input.stored_bytes_read();
      });
  Profile profile = std::move(merger).Finish();
  profile.lacks_part = lacks_part || !read_all;
  return profile;
}

}  // namespace tickscope::internal
