#include "import/heapprofile/collected_scripts.h"

#include <map>
#include <utility>

#include "base/lists.h"

namespace tickscope::internal {

void PlaceCollectedScripts(CallFrames& frames, std::string_view loop_mark, const Origin& origin) {
  if (AllOf(frames.rows(), [](const CallFrame& frame) { return frame.bare_script_id == 0; }))
    return;
  const auto& read_log = origin.options().read_log_with_mark;
  const Profile log = read_log && !loop_mark.empty() ? read_log(loop_mark) : Profile();
  std::map<int64_t, StringId> urls;
  for (const Script& script : log.scripts) {
    if (script.url != StringId::kEmpty) urls[script.logged_id] = script.url;
  }
  // Null where several functions of a file share a name.
  std::map<std::pair<StringId, std::string_view>, const Function*> functions;
  for (const Function& function : log.functions) {
    const auto [at, is_new] =
        functions.try_emplace({function.file, log.strings[function.name]}, &function);
    if (!is_new) at->second = nullptr;
  }
  for (const CallFrameId id : frames.rows().ids()) {
    const CallFrame frame = frames.rows()[id];
    if (frame.bare_script_id == 0) continue;
    const auto url = urls.find(frame.bare_script_id);
    if (url == urls.end()) {
      frames.Place(id, "(collected script)", -1, -1);
      origin.Note("collected-script",
                  "some functions have no file, because V8 had collected their script; they count "
                  "as the app's, and `tickscope run --heap` can name most such files");
      continue;
    }
    const std::string_view name = frames.Text(frame.name);
    const Function* known = functions[{url->second, name.empty() ? kAnonymousName : name}];
    frames.Place(id, log.strings[url->second], known ? static_cast<int32_t>(known->line - 1) : -1,
                 known ? static_cast<int32_t>(known->column - 1) : -1);
  }
}

}  // namespace tickscope::internal
