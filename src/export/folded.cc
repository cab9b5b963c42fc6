#include <algorithm>
#include <tuple>

#include "export/export_parts.h"
#include "export/exporters.h"
#include "formats/function_label.h"

namespace tickscope::internal {

void ExportFolded(const View& view, Sink& out, Notes& /*notes*/) {
  // Ticks that take no time go below a frame that says so. The other states are merged.
  std::vector<std::tuple<VmState, PathId, uint32_t>> rows;
  rows.reserve(view.samples.size());
  for (const ViewSample& sample : view.samples)
    rows.emplace_back(IsBusy(sample.state()) ? VmState::kJs : sample.state(), sample.path,
                      sample.ticks());
  std::sort(rows.begin(), rows.end());

  PathSpeller speller(view, ';', [&](ViewFunctionId id) { return ShortLabel(view.functions[id]); });
  for (auto row = rows.begin(); row != rows.end();) {
    const VmState state = std::get<VmState>(*row);
    const PathId path = std::get<PathId>(*row);
    uint64_t ticks = 0;
    for (; row != rows.end() && std::get<VmState>(*row) == state && std::get<PathId>(*row) == path;
         ++row)
      ticks += std::get<uint32_t>(*row);
    const std::string_view stack = speller.Spell(path);
    if (!IsBusy(state) && StateOfMarker(stack) != state) out.Print("({});", NameOf(state));
    out.Write(stack);
    out.Print(" {}\n", ticks);
  }
}

}  // namespace tickscope::internal
