#include "support/log_text.h"

#include <fmt/core.h>

#include <map>

#include "base/text/strings.h"
#include "load/load.h"
#include "model/build/merge.h"
#include "view/build_view.h"

namespace tickscope::internal {

std::string Loaded::NoteKinds() const {
  std::string kinds;
  for (const Note& note : notes.all()) kinds.append(kinds.empty() ? "" : " ").append(note.kind);
  return kinds;
}

Loaded LoadText(std::string_view contents, const ImportOptions& options) {
  Input input("test.log", contents);
  Notes notes;
  ProfileMerger merger;
  ReadInput(input, options, notes, [&](Profile part) { merger.Add(std::move(part)); });
  return {std::move(merger).Finish(), notes};
}

std::string SampleLines(const View& view) {
  std::string lines;
  for (const ViewSample& sample : view.samples) {
    for (LocationId location : view.paths.Labels(sample.path))
      lines.append(view.functions[view.locations[location].function].name) += ';';
    lines.back() = '\n';
  }
  return lines;
}

std::string SampleLines(const Profile& profile, const Filter& filter) {
  Notes notes;
  return SampleLines(BuildView(profile, filter, Detail::kFunction, notes));
}

std::string LogOfStacks(std::string_view stacks) {
  std::string log(kLogHead);
  std::map<std::string_view, uint64_t> addresses;
  for (int time = 1000; !stacks.empty(); time += 1000) {
    std::string_view state = TakeUntil(stacks, '\n');
    const std::vector<std::string_view> names = Split(Trim(TakeUntil(state, '@')), ';');
    for (std::string_view name : names) {
      const auto [at, is_new] = addresses.emplace(name, 0x1000 * (addresses.size() + 1));
      if (!is_new) continue;
      log += name[0] >= 'A' && name[0] <= 'Z'
                 ? fmt::format("code-creation,Builtin,2,{},0x{:x},256,{}\n", time, at->second, name)
                 : fmt::format("code-creation,JS,9,{},0x{:x},256,{} /app/a.js:{}:1,0x9{:08x},~\n",
                               time, at->second, name, addresses.size(), at->second);
    }
    log += fmt::format("tick,0x{:x},{},0,0x0,{}", addresses[names.back()] + 8, time,
                       state.empty() ? "0" : state);
    for (size_t i = names.size() - 1; i-- > 0;)
      log += fmt::format(",0x{:x}", addresses[names[i]] + 16);
    log += '\n';
  }
  return log;
}

}  // namespace tickscope::internal
