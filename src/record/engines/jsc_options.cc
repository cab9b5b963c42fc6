#include "record/engines/jsc_options.h"

#include <fmt/core.h>

#include "os/clock.h"
#include "os/process/proc_files.h"
#include "record/engines/listing_filter.h"

namespace tickscope::internal {

std::string StartJscOutputs(std::string_view prefix, const RecordOptions& options,
                            const ToolFolder& tools, Launch& launch) {
  const auto set = [&](std::string_view name, std::string value) {
    launch.environment.emplace_back(fmt::format("{}{}", prefix, name), std::move(value));
  };
  // Without the origin map, samples in compiled code land on the wrong instruction and function.
  set("alwaysGeneratePCToCodeOriginMap", "1");
  set("collectExtraSamplingProfilerData", "1");  // Marks inlined frames.
  set("sampleInterval", std::to_string(options.interval_us));
  const std::string stem = RecordedStem({OwnProcessId(), WallClockMs()});
  JscListingRecogniser listings;
  if (options.bytecode &&
      DivertStandardError(fmt::format("{}/bytecode-{}.txt", tools.logs(), stem), listings))
    set("dumpGeneratedBytecodes", "1");
  return fmt::format("{}/{}.json", tools.logs(), stem);
}

}  // namespace tickscope::internal
