#include "os/process/proc_files.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <map>
#include <sstream>

#include "base/lists.h"
#include "base/text/strings.h"
#include "os/files/folders.h"
#include "os/files/real_files.h"

namespace tickscope::internal {
namespace {

// The start of the file, which holds all that is needed here. Empty if the file is gone.
std::string HeadOfProcFile(const std::string& path) { return RealFiles().ReadStart(path, 256); }

// Empty if the file is gone, or closed to this user.
std::string WholeProcFile(int64_t process_id, std::string_view name) {
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/{}/{}", process_id, name)).rdbuf();
  return text.str();
}

std::vector<int64_t> NumberedEntriesOf(const std::string& folder) {
  std::vector<int64_t> numbers;
  for (const std::string& name : NamesIn(folder)) {
    if (const auto number = ParseInteger(name)) numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

int64_t OwnProcessId() { return getpid(); }

unsigned MostThreads() { return 1024; }

unsigned AvailableProcessors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::optional<int64_t> LivingParentOf(int64_t process_id) {
  const std::string stat = HeadOfProcFile(fmt::format("/proc/{}/stat", process_id));
  // The format is "id (name) state parent ...", and the name may hold spaces and parentheses.
  std::string_view fields = Trim(std::string_view(stat).substr(stat.rfind(')') + 1));
  if (TakeUntil(fields, ' ') == "Z") return std::nullopt;
  return ParseInteger(TakeUntil(fields, ' '));
}

std::vector<int64_t> LivingDescendantsOf(std::vector<int64_t> ancestors) {
  std::multimap<int64_t, int64_t> children;
  for (const int64_t process : NumberedEntriesOf("/proc")) {
    if (IsAmong(process, ancestors)) continue;
    if (const auto parent = LivingParentOf(process)) children.emplace(*parent, process);
  }
  const auto given = std::ssize(ancestors);
  for (size_t i = 0; i < ancestors.size(); ++i) {
    for (auto [at, end] = children.equal_range(ancestors[i]); at != end; ++at)
      ancestors.push_back(at->second);
  }
  return {ancestors.begin() + given, ancestors.end()};
}

bool IsLivingDescendant(int64_t process_id) {
  std::optional<int64_t> ancestor = LivingParentOf(process_id);
  while (ancestor && *ancestor != getpid()) ancestor = LivingParentOf(*ancestor);
  return ancestor.has_value();
}

std::optional<int64_t> ProcessOfThread(int64_t thread_id) {
  return ParseInteger(StatusField(thread_id, "Tgid"));
}

std::string StatusField(int64_t process_id, std::string_view name) {
  const std::string status = WholeProcFile(process_id, "status");
  for (std::string_view line : Split(status, '\n')) {
    if (TakeUntil(line, ':') == name) return std::string(Trim(line));
  }
  return {};
}

std::vector<std::string> CommandLineOf(int64_t process_id) {
  std::string text = WholeProcFile(process_id, "cmdline");
  text.erase(text.find_last_not_of('\0') + 1);
  const std::vector<std::string_view> words = Split(text, '\0');
  return {words.begin(), words.end()};
}

std::vector<MemoryRegion> MemoryRegionsOf(int64_t process_id) {
  const std::string maps = WholeProcFile(process_id, "maps");
  std::vector<MemoryRegion> regions;
  // The format is "start-end rights offset device inode   path".
  for (std::string_view line : Split(maps, '\n')) {
    MemoryRegion region;
    region.start = ParseHex(TakeUntil(line, '-')).value_or(0);
    region.end = ParseHex(TakeUntil(line, ' ')).value_or(0);
    region.is_executable = Contains(TakeUntil(line, ' '), "x");
    region.file_offset = ParseHex(TakeUntil(line, ' ')).value_or(0);
    TakeUntil(line, ' ');
    region.inode = ParseInteger(TakeUntil(line, ' ')).value_or(0);
    region.path = Trim(line);
    if (region.start < region.end) regions.push_back(std::move(region));
  }
  return regions;
}

std::optional<int64_t> CpuTimeOfProcessUs(int64_t process_id) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(static_cast<pid_t>(process_id), &clock) != 0 ||
      clock_gettime(clock, &time) != 0) {
    return std::nullopt;
  }
  return int64_t{time.tv_sec} * 1'000'000 + time.tv_nsec / 1000;
}

std::vector<ProcThread> ProcThread::AllOf(int64_t process_id) {
  const std::string tasks = fmt::format("/proc/{}/task", process_id);
  std::vector<ProcThread> threads;
  for (const int64_t number : NumberedEntriesOf(tasks))
    threads.push_back({number, fmt::format("{}/{}/", tasks, number)});
  return threads;
}

std::string ProcThread::Name() const { return std::string(Trim(HeadOfProcFile(folder + "comm"))); }

std::optional<ThreadTimes> ProcThread::Times() const {
  const std::string text = HeadOfProcFile(folder + "schedstat");
  std::string_view fields = text;
  const auto running_ns = ParseInteger(TakeUntil(fields, ' '));
  const auto queued_ns = ParseInteger(TakeUntil(fields, ' '));
  if (!running_ns || !queued_ns) return std::nullopt;
  return ThreadTimes{*running_ns / 1000, *queued_ns / 1000};
}

int64_t ProcThread::BytesWritten() const {
  const std::string text = HeadOfProcFile(folder + "io");
  for (std::string_view line : Split(text, '\n')) {
    if (ConsumePrefix(line, "wchar: ")) return ParseInteger(line).value_or(0);
  }
  return 0;
}

}  // namespace tickscope::internal
