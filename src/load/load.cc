#include "load/load.h"

#include "base/error.h"
#include "model/merge.h"
#include "v8log/import.h"

namespace tickscope::internal {

void ReadInput(Input& input, const ImportOptions& options, Notes& notes,
               const std::function<void(Profile)>& deliver) {
  if (input.Peek(1).empty())
    throw Error(input.name() + ": the input is empty; record a log with `node --prof app.js`");
  ImportV8Log(input, options, notes, deliver);
  if (input.cut_short() && notes.Find("cut-line") == nullptr) {
    notes.Add("cut-stream", "the compressed data is cut short; what it holds was read",
              {input.name()});
  }
}

Profile LoadProfile(const std::vector<std::string>& files, const LoadOptions& options,
                    Notes& notes) {
  ProfileMerger merger(options.import.keep_all_code ? ProfileMerger::EqualCode::kKeptApart
                                                    : ProfileMerger::EqualCode::kShared);
  uint64_t bytes_before = 0;
  for (const std::string& file : files) {
    Input input(file);
    ImportOptions import = options.import;
    if (options.on_progress)
      import.on_progress = [&] { options.on_progress(bytes_before + input.stored_bytes_read());
  };
  ReadInput(input, import, notes, [&](Profile part) { merger.Add(std::move(part)); });
  bytes_before += input.stored_bytes_read();
}
return std::move(merger).Finish();
}  // namespace tickscope::internal

}  // namespace tickscope::internal
