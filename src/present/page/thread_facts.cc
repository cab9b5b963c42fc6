#include <algorithm>
#include <map>
#include <set>

#include "analysis/time/cpu_use.h"
#include "base/text/unicode.h"
#include "present/page/facts.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

void WritePageThread(const ViewThread& selected, std::string_view working_folder,
                     JsonWriter& json) {
  const Thread& thread = *selected.row;
  json.BeginObject().Field("id", Index(selected.id)).Field("isMain", thread.is_main());
  json.Field("name", Printable(thread.name.empty() ? ShortPath(thread.input, working_folder)
                                                   : thread.name));
  json.Field("process", thread.process_id.value_or(0));
  json.Field("start", selected.span.start).Field("end", selected.span.end);
  if (const std::optional<MergedTotals>& merged = thread.merged) {
    json.Key("merged").BeginObject().Field("profiles", merged->profiles);
    json.Field("idle", merged->idle).Field("unsampled", merged->unsampled);
    json.Field("logging", merged->logging).EndObject();
  }
  json.Field("hasCommonClock", thread.has_common_clock).EndObject();
}

void WriteCpuReadings(const std::vector<CpuReading>& readings, JsonWriter& json) {
  const auto write = [&](std::string_view key, Micros CpuReading::*part) {
    json.Key(key).BeginArray();
    for (const CpuReading& reading : readings) json.Value(reading.*part);
    json.EndArray();
  };
  write("time", &CpuReading::time);
  write("total", &CpuReading::total);
  write("pool", &CpuReading::pool);
  write("helpers", &CpuReading::helpers);
  write("sampler", &CpuReading::sampler);
  json.Key("fullPool").BeginArray();
  for (const auto& [time, threads] : FindFullPool(readings)) {
    json.BeginObject().Field("start", time.start).Field("end", time.end);
    json.Field("threads", threads).EndObject();
  }
  json.EndArray();
}

void WritePageProcesses(const View& view, JsonWriter& json) {
  std::vector<const ProcessRecord*> processes;
  std::map<const ProcessRecord*, std::vector<size_t>> threads;
  for (const ViewThread& thread : view.threads) {
    const ProcessRecord* process = thread.row->process.get();
    if (process == nullptr || !process->cpu || !view.measure.is_time()) continue;
    if (!threads.contains(process)) processes.push_back(process);
    threads[process].push_back(Index(thread.id));
  }
  std::map<const RunRecord*, size_t> run_numbers;
  const TimeRange range = view.filter.range;
  json.Key("processes").BeginArray();
  for (const ProcessRecord* process : processes) {
    const RunRecord& run = *process->run;
    json.BeginObject().List("threads", threads[process]).Field("knowsPool", process->knows_pool);
    json.Field("start", std::max(range.start, run.window.start));
    json.Field("end", std::min(range.end, run.window.end));
    json.Field("run", run_numbers.try_emplace(&run, run_numbers.size()).first->second);
    json.Field("processesInRun", run.process_count);
    json.Field("otherCpu", range.is_everything() && run.window.is_everything() ? run.other_cpu : 0);
    WriteCpuReadings(*process->cpu, json);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace

void WritePageThreads(const View& view, std::string_view working_folder, JsonWriter& json) {
  std::set<std::string> engines;
  TimeRange extent{.start = TimeRange().end, .end = TimeRange().start};
  bool has_times = !view.threads.empty();
  json.Key("threads").BeginArray();
  for (const ViewThread& selected : view.threads) {
    const Thread& thread = *selected.row;
    WritePageThread(selected, working_folder, json);
    engines.insert(Printable(EngineLabel(thread)));
    has_times &= thread.has_times || thread.samples.empty();
    if (!thread.has_times) continue;
    extent.start = std::min(extent.start, selected.span.start);
    extent.end = std::max(extent.end, selected.span.end);
  }
  has_times &= extent.start < extent.end;
  json.EndArray().Field("title", Printable(ProgramName(view))).Field("hasTimes", has_times);
  json.Field("start", has_times ? extent.start : 0).Field("end", has_times ? extent.end : 0);
  engines.erase("");
  json.List("engines", engines);
  WritePageProcesses(view, json);
}

}  // namespace tickscope::internal
