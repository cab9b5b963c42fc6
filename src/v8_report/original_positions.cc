#include "v8_report/original_positions.h"

#include <fmt/core.h>

#include "view/build_view.h"
#include "view/sources.h"

namespace tickscope::internal {

std::function<std::string(const Function&)> OriginalPositions(const Profile& profile,
                                                              const SourceOptions& options,
                                                              Notes& notes) {
  const View view = BuildView(profile, {.sources = options}, Detail::kFunction, notes);
  return [&profile, sources = view.sources](const Function& row) -> std::string {
    if (row.kind != FunctionKind::kJs) return {};
    const auto id = static_cast<FunctionId>(&row - &profile.functions[FunctionId{0}]);
    const ViewFunction& original = sources->Describe(id).function;
    const ScriptCatalog::Entry& entry = sources->catalog().Of(id, kNo<ScriptId>);
    const bool has_moved = original.file != profile.strings[row.file] || entry.map_replaces_script;
    if (!has_moved || original.line == 0) return {};
    return fmt::format("{}:{}:{}", original.file, original.line, original.column);
  };
}

}  // namespace tickscope::internal
