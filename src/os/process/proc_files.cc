#include "os/process/proc_files.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <ctime>
#include <map>

#include "base/text/strings.h"
#include "os/files/folders.h"
#include "os/files/real_files.h"

namespace tickscope::internal {
namespace {

// The start of the file, which holds all that is needed here. Empty if the file is gone.
std::string HeadOfProcFile(const std::string& path) { return RealFiles().ReadStart(path, 256); }

std::vector<int64_t> NumberedEntriesOf(const std::string& folder) {
  std::vector<int64_t> numbers;
  for (const std::string& name : NamesIn(folder)) {
    if (const auto number = ParseInteger(name)) numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

int64_t OwnProcessId() { return getpid(); }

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

std::vector<int64_t> LivingDescendants() {
  std::multimap<int64_t, int64_t> children;
  for (const int64_t process : NumberedEntriesOf("/proc")) {
    if (process == getpid()) continue;
    if (const auto parent = LivingParentOf(process)) children.emplace(*parent, process);
  }
  std::vector<int64_t> found = {getpid()};
  for (size_t i = 0; i < found.size(); ++i) {
    for (auto [at, end] = children.equal_range(found[i]); at != end; ++at)
      found.push_back(at->second);
  }
  return {found.begin() + 1, found.end()};
}

bool IsLivingDescendant(int64_t process_id) {
  std::optional<int64_t> ancestor = LivingParentOf(process_id);
  while (ancestor && *ancestor != getpid()) ancestor = LivingParentOf(*ancestor);
  return ancestor.has_value();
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
