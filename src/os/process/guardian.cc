#include "os/process/guardian.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/error.h"
#include "base/text/strings.h"
#include "os/files/folders.h"
#include "os/last_error.h"

namespace tickscope::internal {
namespace {

// Leaves `line` as standard input, and nothing else that the parent had open.
void KeepOnlyAsInput(int line) {
  dup2(line, STDIN_FILENO);
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  for (const std::string& name : NamesIn("/proc/self/fd")) {
    const auto number = static_cast<int>(ParseInteger(name).value_or(0));
    if (number > STDERR_FILENO) close(number);
  }
}

[[noreturn]] void StandGuard(int line, const char* name, const std::function<void()>& clean_up) {
  prctl(PR_SET_NAME, name);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
  try {
    KeepOnlyAsInput(line);
    char dismissal = 0;
    if (TEMP_FAILURE_RETRY(read(STDIN_FILENO, &dismissal, 1)) != 1) clean_up();
  } catch (...) {
    _exit(1);  // The guardian must never return into its copy of the caller.
  }
  _exit(0);
}

}  // namespace

Guardian::Guardian(const char* name, const std::function<void()>& clean_up) {
  // Unlike a pipe, a socket can be written to without a risk of SIGPIPE.
  std::array ends{-1, -1};
  const bool has_line = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  line_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  const pid_t child = has_line ? fork() : -1;
  if (child < 0) throw Error("cannot start the process {}: {}", name, LastError().message());
  if (child == 0) {
    // The guardian is a grandchild, so that this process never has to reap it.
    setsid();
    const pid_t grandchild = fork();
    if (grandchild == 0) StandGuard(far_end.number(), name, clean_up);
    _exit(grandchild < 0 ? 1 : 0);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (status != 0) throw Error("cannot start the process {}; raise `ulimit -u`", name);
}

void Guardian::Dismiss() {
  send(line_.number(), "x", 1, MSG_NOSIGNAL);
  line_.Close();
}

}  // namespace tickscope::internal
