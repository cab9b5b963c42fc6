#include "run_folder/cpu_file.h"

#include <fmt/core.h>

#include <array>

#include "run_folder/json_lines.h"

namespace tickscope::internal {
namespace {

constexpr JsonLinesFormat kCpuFormat{"tickscope-cpu", 1};

// The columns after the process id. Older files have only the first few.
constexpr size_t kFewestCpuColumns = 6;
constexpr std::array kCpuColumns = {&CpuReading::time,         &CpuReading::total,
                                    &CpuReading::main,         &CpuReading::pool,
                                    &CpuReading::helpers,      &CpuReading::sampler,
                                    &CpuReading::pool_working, &CpuReading::pool_threads};

}  // namespace

std::string CpuHeaderLine() {
  return fmt::format(R"({{"format":"{}","version":{},"columns":["process","time_us","total_us",)"
                     R"("main_us","pool_us","helpers_us","sampler_us",)"
                     R"("pool_working_us","pool_threads"]}})",
                     kCpuFormat.name, kCpuFormat.version);
}

std::string CpuLine(int64_t process_id, const CpuReading& reading) {
  std::string line = fmt::format("[{}", process_id);
  for (const auto column : kCpuColumns) line += fmt::format(",{}", reading.*column);
  return line + "]";
}

std::optional<CpuReadings> ParseCpuFile(std::string_view text, const std::string& path,
                                        Notes& notes) {
  CpuReadings readings;
  const bool has_header = ForEachJsonLine(text, kCpuFormat, path, notes, [&](Json line) {
    const auto process_id = line[size_t{0}].Integer();
    if (!process_id) return;
    CpuReading reading;
    for (size_t i = 0; i < kCpuColumns.size(); ++i) {
      const auto value = ReadMicros(line[i + 1]);
      if (!value && i < kFewestCpuColumns) return;
      reading.*kCpuColumns[i] = value.value_or(0);
    }
    std::vector<CpuReading>& earlier = readings[*process_id];
    if (earlier.empty() || earlier.back().time < reading.time) earlier.push_back(reading);
  });
  if (!has_header && !text.empty())
    notes.Add("damaged-cpu-file", "its first line is damaged, so CPU times are left out", {path});
  return has_header ? std::optional(std::move(readings)) : std::nullopt;
}

}  // namespace tickscope::internal
