#include "os/inspect/live_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>

#include "base/lists.h"
#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "os/process/proc_files.h"

namespace tickscope::internal {
namespace {

ssize_t ReadMemory(int64_t process_id, uint64_t address, void* buffer, size_t size) {
  const iovec here{buffer, size};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is the other process's.
  const iovec there{reinterpret_cast<void*>(static_cast<uintptr_t>(address)), size};
  return process_vm_readv(static_cast<pid_t>(process_id), &here, 1, &there, 1, 0);
}

class LiveProcess final : public ProcessImage {
 public:
  explicit LiveProcess(int64_t process_id) : process_id_(process_id) {}

  size_t Read(uint64_t address, void* buffer, size_t size) const override {
    return std::max<ssize_t>(0, ReadMemory(process_id_, address, buffer, size));
  }

  std::vector<MemoryRegion> Regions() const override { return MemoryRegionsOf(process_id_); }

  // map_files leads to the very file that is mapped, but only root may follow it. The path below
  // `root` serves in any mount namespace. A program that was replaced on disk, as by an upgrade, is
  // still reached through `exe`.
  MappedBytes FileOf(const MemoryRegion& region) const override {
    const std::string folder = fmt::format("/proc/{}", process_id_);
    std::vector<std::string> paths = {
        fmt::format("{}/map_files/{:x}-{:x}", folder, region.start, region.end),
        fmt::format("{}/root{}", folder, region.path)};
    if (const auto program = RealFiles().Status(folder + "/exe");
        program && program->identity.second == region.inode)
      paths.insert(paths.begin(), folder + "/exe");
    for (const std::string& path : paths) {
      try {
        if (MappedBytes bytes = RealFiles().Map(path)) return bytes;
      } catch (const Error&) {
        continue;
      }
    }
    return nullptr;
  }

 private:
  int64_t process_id_;
};

// The status file lists a process's real, effective, saved and file-system user ids.
bool BelongsToThisUser(int64_t process_id) {
  const std::string ids = StatusField(process_id, "Uid");
  return AllOf(Split(ids, '\t'),
               [](std::string_view id) { return ParseInteger(id) == int64_t{getuid()}; });
}

}  // namespace

std::unique_ptr<ProcessImage> OpenProcessImage(int64_t process_id) {
  return std::make_unique<LiveProcess>(process_id);
}

std::string WhyMemoryIsClosed(int64_t process_id) {
  // Rights are checked before the address is, so an address that is never mapped will do.
  char byte = 0;
  if (ReadMemory(process_id, 0, &byte, 1) == 1 || errno == EFAULT) return {};
  if (errno == ESRCH) return "it has ended, or has no memory of its own";
  if (errno == ENOSYS) return "this system has no process_vm_readv; run tickscope on the host";
  const std::string scope(Trim(RealFiles().ReadStart("/proc/sys/kernel/yama/ptrace_scope", 8)));
  if (scope == "3")
    return "kernel.yama.ptrace_scope is 3, which forbids reading any process until the next boot";
  if (geteuid() == 0)
    return "even root may not read its memory here; in a container, add the capability SYS_PTRACE";
  if (!BelongsToThisUser(process_id)) return "it belongs to another user; use sudo";
  if (!scope.empty() && scope != "0") {
    return fmt::format(
        "kernel.yama.ptrace_scope is {}, so only root may read its memory; use sudo, or `sysctl "
        "kernel.yama.ptrace_scope=0`",
        scope);
  }
  return "Linux does not let you read its memory, as happens when a program has changed its user "
         "or has capabilities; use sudo";
}

bool ThreadWait::awaits_work() const {
  constexpr std::array<int64_t, 4> kWaits = {/*futex*/ 202, /*epoll_wait*/ 232, /*epoll_pwait*/ 281,
                                             /*epoll_pwait2*/ 441};
  return IsAmong(system_call, kWaits);
}

WaitReader::WaitReader(int64_t process_id, int64_t thread_id)
    : file_(open(fmt::format("/proc/{}/task/{}/syscall", process_id, thread_id).c_str(),
                 O_RDONLY | O_CLOEXEC)) {}

// The file holds "running", or the call's number and arguments, the stack pointer and the
// instruction pointer.
std::optional<ThreadWait> WaitReader::Read() const {
  std::array<char, 256> buffer;
  const ssize_t size = pread(file_.number(), buffer.data(), buffer.size(), 0);
  if (size <= 0) return std::nullopt;
  const std::vector<std::string_view> words =
      Split(Trim({buffer.data(), static_cast<size_t>(size)}), ' ');
  if (words.size() < 3) return ThreadWait();
  const ThreadWait wait{true, ParseInteger(words.front()).value_or(-1),
                        ParseHex(words.end()[-2]).value_or(0), ParseHex(words.back()).value_or(0),
                        std::hash<std::string_view>()({buffer.data(), static_cast<size_t>(size)})};
  if (wait.stack_pointer == 0) return std::nullopt;  // It has ended, and awaits being reaped.
  return wait;
}

void RaiseDescriptorLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace tickscope::internal
