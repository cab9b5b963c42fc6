#include "os/inspect/thread_stop.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <csignal>

#include "os/last_error.h"

namespace tickscope::internal {
namespace {

// The kernel's user_regs_struct for x86-64, and the place in it of each DWARF register.
using KernelRegisters = std::array<uint64_t, 27>;
constexpr std::array<uint8_t, kRegisterCount> kPlaces = {10, 12, 11, 5, 13, 14, 4, 19, 9,
                                                         8,  7,  6,  3, 2,  1,  0, 16};

// Puts off Ctrl-Z and the like, which would leave the other thread stopped for as long as we are.
class DeferredSuspension {
 public:
  DeferredSuspension() {
    sigset_t stops;
    sigemptyset(&stops);
    for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU}) sigaddset(&stops, signal);
    pthread_sigmask(SIG_BLOCK, &stops, &before_);
  }
  DeferredSuspension(const DeferredSuspension&) = delete;
  DeferredSuspension& operator=(const DeferredSuspension&) = delete;
  ~DeferredSuspension() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

std::optional<ThreadSnapshot> StopAndCopy(int64_t thread_id, const ProcessImage& process,
                                          std::string& buffer, std::error_code& error) {
  const auto thread = static_cast<pid_t>(thread_id);
  const DeferredSuspension deferred;
  if (ptrace(PTRACE_SEIZE, thread, nullptr, nullptr) != 0) {
    error = LastError();
    return std::nullopt;
  }
  ptrace(PTRACE_INTERRUPT, thread, nullptr, nullptr);
  int status = 0;
  error = std::make_error_code(std::errc::no_such_process);
  if (waitpid(thread, &status, __WALL) != thread || !WIFSTOPPED(status)) return std::nullopt;

  KernelRegisters values{};
  iovec room{values.data(), sizeof values};
  std::optional<ThreadSnapshot> snapshot;
  if (ptrace(PTRACE_GETREGSET, thread, NT_PRSTATUS, &room) == 0) {
    snapshot.emplace();
    for (size_t i = 0; i < kRegisterCount; ++i) snapshot->registers[i] = values[kPlaces[i]];
    snapshot->stack = {buffer.data(),
                       process.Read(snapshot->registers[kRsp], buffer.data(), buffer.size())};
    error = {};
  }
  // The thread may have stopped for a signal before it stopped for us. It must still get that.
  const intptr_t signal = status >> 16 == PTRACE_EVENT_STOP ? 0 : WSTOPSIG(status);
  // That fails only for a thread that was killed meanwhile. Its process cannot end until it is
  // reaped.
  if (ptrace(PTRACE_DETACH, thread, nullptr, signal) != 0) waitpid(thread, &status, __WALL);
  return snapshot;
}

}  // namespace tickscope::internal
