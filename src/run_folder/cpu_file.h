#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/notes.h"
#include "model/recording.h"

// The CPU file holds repeated readings of the processor time that each process of a run has used.
// It is a stored format: see docs/recording.md.

namespace tickscope::internal {

inline constexpr std::string_view kCpuFileName = "tickscope-cpu.jsonl";

std::string CpuHeaderLine();
std::string CpuLine(int64_t process_id, const CpuReading& reading);

// The readings for each process id, in order of time. The system may have reused an id for several
// processes.
using CpuReadings = std::map<int64_t, std::vector<CpuReading>>;

// Nothing if the text lacks the format's header. Throws Error for a newer version.
std::optional<CpuReadings> ParseCpuFile(std::string_view text, const std::string& path,
                                        Notes& notes);

}  // namespace tickscope::internal
