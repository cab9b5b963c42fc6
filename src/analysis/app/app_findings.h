#pragma once

#include <optional>
#include <vector>

#include "analysis/app/app_lines.h"
#include "analysis/app/imports.h"
#include "analysis/app/memory_use.h"
#include "analysis/app/routes.h"
#include "analysis/time/cpu_use.h"

namespace tickscope::internal {

// The part of a summary that is in the app's own terms. The page shows it too.
struct AppFindings {
  std::vector<AppLine> lines;
  std::optional<CpuUse> cpu;
  std::optional<RouteReport> routes;
  std::optional<ImportReport> imports;  // For a view of time.
  std::optional<MemoryUse> memory;
  Weight gc;
};

// `allocations` is the view of the same run's allocations, or null. It must outlive the result.
AppFindings FindAppFindings(const View& view, SourceReader& sources, const View* allocations);

}  // namespace tickscope::internal
