#include "load/recorded_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/strings.h"
#include "load/find_inputs.h"
#include "record/run_file.h"

namespace tickscope::internal {
namespace {

// The system uses a process id again, and a process may replace itself by another.
const RecordedProcess* ProcessOfLog(const std::multimap<int64_t, const RecordedProcess*>& by_id,
                                    const RecordedName& name) {
  const RecordedProcess* found = nullptr;
  for (auto [at, end] = by_id.equal_range(name.process_id); at != end; ++at) {
    const int64_t started_ms = at->second->started_ms;
    if (found == nullptr || (started_ms <= name.opened_ms && started_ms >= found->started_ms))
      found = at->second;
  }
  return found;
}

// The first of the user's scripts that the log speaks of.
std::string_view FirstOwnScript(const Profile& profile) {
  for (const Script& script : profile.scripts) {
    const std::string_view url = profile.strings[script.url];
    if ((url.starts_with('/') || url.starts_with("file:")) &&
        !Contains(url, "/node_modules/tickscope/")) {
      return url;
    }
  }
  return {};
}

void DelayThread(Thread& thread, Micros delay) {
  thread.start += delay;
  thread.end += delay;
  for (Sample& sample : thread.samples) sample.time += delay;
  for (Gap& gap : thread.gaps) gap = {gap.start + delay, gap.end + delay, gap.kind};
  for (Event& event : thread.events) event.time += delay;
  for (Deopt& deopt : thread.deopts) deopt.time += delay;
  for (IcMiss& miss : thread.ic_misses) {
    if (miss.time) *miss.time += delay;
  }
  thread.has_common_clock = true;
}

}  // namespace

std::optional<std::vector<RecordedLog>> ListRecordedLogs(
    const std::string& folder, const std::vector<std::string>& file_names) {
  const auto run = ReadRunFile(folder);
  if (!run) return std::nullopt;
  std::multimap<int64_t, const RecordedProcess*> by_id;
  for (const RecordedProcess& process : run->processes) by_id.emplace(process.process_id, &process);
  std::vector<std::tuple<int64_t, std::string, RecordedName>> by_time;
  for (const std::string& file_name : file_names) {
    if (const auto name = ParseRecordedName(file_name))
      by_time.emplace_back(name->opened_ms, file_name, *name);
  }
  std::stable_sort(by_time.begin(), by_time.end(),
                   [](const auto& a, const auto& b) { return std::get<0>(a) < std::get<0>(b); });

  std::map<std::pair<int64_t, int64_t>, size_t> places;
  std::vector<std::vector<RecordedLog>> by_process;
  for (const auto& [opened_ms, file_name, name] : by_time) {
    const RecordedProcess* listed = ProcessOfLog(by_id, name);
    const RecordedProcess process = listed != nullptr ? *listed : RecordedProcess();
    const auto [at, is_main] =
        places.try_emplace({name.process_id, process.started_ms}, by_process.size());
    if (is_main) by_process.emplace_back();
    by_process[at->second].push_back({PathIn(folder, file_name), name.process_id,
                                      (opened_ms - run->started_ms) * 1000, !is_main,
                                      process.script, process.is_launcher});
  }
  std::vector<RecordedLog> logs;
  for (const auto& threads : by_process) logs.insert(logs.end(), threads.begin(), threads.end());
  return logs;
}

std::vector<std::string> WithoutLaunchers(const std::vector<RecordedLog>& logs, Notes& notes) {
  const bool has_others =
      std::any_of(logs.begin(), logs.end(), [](const auto& log) { return !log.is_launcher; });
  std::vector<std::string> paths;
  std::set<std::string_view> launchers;
  for (const RecordedLog& log : logs) {
    if (log.is_launcher && has_others) {
      const std::string_view name = BaseName(log.script);
      launchers.insert(name.substr(0, name.find_first_of("-.")));
    } else {
      paths.push_back(log.path);
    }
  }
  std::string names;
  for (std::string_view name : launchers) names.append(names.empty() ? "" : " and ").append(name);
  if (!names.empty()) {
    notes.Add("launcher-left-out",
              fmt::format("{}'s own process is left out; to include it, name the folder's *.log "
                          "files",
                          names));
  }
  return paths;
}

const RecordedLog* RecordedRuns::Find(const std::string& path) {
  const std::string name(BaseName(path));
  if (!ParseRecordedName(name)) return nullptr;
  const std::string folder = name == path ? "." : path.substr(0, path.size() - name.size());
  const auto [at, is_new] = by_folder_and_name_.try_emplace(folder);
  if (is_new) {
    if (const auto logs = ListRecordedLogs(folder, FileNamesIn(folder))) {
      for (const RecordedLog& log : *logs) at->second.emplace(BaseName(log.path), log);
    }
  }
  const auto found = at->second.find(name);
  return found == at->second.end() ? nullptr : &found->second;
}

void PlaceInRun(const RecordedLog& log, Profile& profile) {
  const std::string_view script =
      log.is_worker || log.script.empty() ? FirstOwnScript(profile) : log.script;
  for (Thread& thread : profile.threads) {
    thread.process_id = log.process_id;
    thread.name = Trim(fmt::format("{} {}", log.is_worker ? "worker" : "main", BaseName(script)));
    if (thread.has_times) DelayThread(thread, log.opened);
  }
  for (Code& code : profile.code) {
    if (code.born != 0) code.born += log.opened;
  }
}

}  // namespace tickscope::internal
