#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/notes.h"
#include "model/recording.h"

// The processor time of a run's processes, over time. It is a stored format: see docs/recording.md.

namespace tickscope::internal {

inline constexpr std::string_view kCpuFileName = "tickscope-cpu.jsonl";

std::string CpuHeaderLine();
std::string CpuLine(int64_t process_id, const CpuReading& reading);

// By process id, each in order of time. The system may have used an id for several processes.
using CpuReadings = std::map<int64_t, std::vector<CpuReading>>;

// Nothing if the text lacks the format's header. Throws Error for a newer version.
std::optional<CpuReadings> ParseCpuFile(std::string_view text, const std::string& path,
                                        Notes& notes);

}  // namespace tickscope::internal
