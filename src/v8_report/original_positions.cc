#include <fmt/core.h>

#include "source/source_reader.h"
#include "v8_report/report_options.h"
#include "view/build_view.h"

namespace tickscope::internal {

std::function<std::string(const Function&)> OriginalPositions(const Profile& profile,
                                                              const SourceOptions& options,
                                                              Notes& notes) {
  const auto sources = std::make_shared<SourceReader>(profile, options);
  BuildView(profile, {}, Detail::kFunction, notes, sources);  // Only for its notes on source maps.
  return [&profile, sources](const Function& row) -> std::string {
    if (row.kind != FunctionKind::kJs) return {};
    const auto id = static_cast<FunctionId>(&row - &profile.functions[FunctionId{0}]);
    const SourceFunction original = sources->function(sources->Describe(id));
    const ScriptCatalog::Entry& entry = sources->scripts().Of(id, kNo<ScriptId>);
    const bool has_moved = original.file != profile.strings[row.file] || entry.map_replaces_script;
    if (!has_moved || original.line == 0) return {};
    return fmt::format("{}:{}:{}", original.file, original.line, original.column);
  };
}

}  // namespace tickscope::internal
