#include "analysis/app/app_findings.h"

namespace tickscope::internal {

AppFindings FindAppFindings(const View& view, SourceReader& sources, const View* allocations) {
  AppFindings found{FindAppLines(view, sources), MeasureCpuUse(view), MeasureRoutes(view, sources)};
  if (view.measure.is_time() && !view.HoldsMergedProfile()) found.imports = MeasureImports(view);
  if (allocations == nullptr) return found;
  found.memory = MeasureMemoryUse(*allocations);
  for (const ViewSample& sample : view.samples) {
    if (sample.category == Category::kGc) found.gc += sample.weight();
  }
  return found;
}

}  // namespace tickscope::internal
