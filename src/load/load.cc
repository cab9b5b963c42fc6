#include "load/load.h"

#include <algorithm>

#include "base/error.h"
#include "base/json_reader.h"
#include "formats/jsc/trace.h"
#include "formats/origin.h"
#include "load/detect.h"
#include "load/recorded_run.h"
#include "model/merge.h"
#include "v8log/import.h"

namespace tickscope::internal {
namespace {

struct JsonFormat {
  bool (*recognises)(Json root);  // By its keys alone.
  Profile (*import)(Json root, const Origin& origin);
};

Profile ImportJson(std::string text, const Origin& origin) {
  static const std::vector<JsonFormat> formats = {
      // clang-format off
      {IsJscTraces, ImportJscTraces},
      // clang-format on
  };
  const JsonDocument document(std::move(text), origin.name());
  for (const JsonFormat& format : formats) {
    if (format.recognises(document.root())) return format.import(document.root(), origin);
  }
  throw Error(origin.name() +
              ": JSON, but not a profile that tickscope reads; record one with `node --prof "
              "app.js` or `node --cpu-prof app.js`");
}

// A V8 log may start with anything: a pasted prompt, or the middle of a script. So its records are
// looked for first, and it also takes what no other format claims.
void ImportAnyFormat(Input& input, const ImportOptions& options, Notes& notes,
                     const std::function<void(Profile)>& deliver) {
  constexpr size_t kHeadBytes = size_t{64} << 10;
  const Origin origin(input.name(), options.strict, notes);
  if (HoldsV8Record(input.Peek(kHeadBytes))) return ImportV8Log(input, options, notes, deliver);
  if (const auto start = FindJsonStart(input.Peek(kHeadBytes))) {
    std::string text = input.ReadAll();
    if (HoldsV8Record(text)) {
      Input log(input.name(), text);
      return ImportV8Log(log, options, notes, deliver);
    }
    std::fill_n(text.begin(), *start, ' ');  // Errors keep their byte offsets.
    // `jsc -d` ends a script's output with this line, which no JSON can hold.
    text.resize(std::min(text.size(), text.rfind("\nEnd: ")));
    return deliver(ImportJson(std::move(text), origin));
  }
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

Profile LoadProfile(const std::vector<std::string>& files, const LoadOptions& options,
                    Notes& notes) {
  ProfileMerger merger(options.import.keep_all_code ? ProfileMerger::EqualCode::kKeptApart
                                                    : ProfileMerger::EqualCode::kShared);
  RecordedRuns runs;
  uint64_t bytes_before = 0;
  for (const std::string& file : files) {
    Input input(file);
    ImportOptions import = options.import;
    if (options.on_progress) {
      import.on_progress = [&] { options.on_progress(bytes_before + input.stored_bytes_read()); };
    }
    const RecordedLog* recorded = runs.Find(file);
    ReadInput(input, import, notes, [&](Profile part) {
      if (recorded != nullptr) PlaceInRun(*recorded, part);
      merger.Add(std::move(part));
    });
    bytes_before += input.stored_bytes_read();
  }
  return std::move(merger).Finish();
}

}  // namespace tickscope::internal
