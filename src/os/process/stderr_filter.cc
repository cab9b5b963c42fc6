#include "os/process/stderr_filter.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "base/text/strings.h"
#include "os/descriptor.h"
#include "os/files/folders.h"

namespace tickscope::internal {
namespace {

// Output that cannot be written is dropped: the filter must go on reading what the program writes.
void FilterUntilEnd(int input, int file, StderrFilter& filter) {
  // How long to wait for the rest of a line. A prompt never gets its line ending.
  constexpr int kPatienceMs = 50;
  std::array<char, 1 << 16> buffer;
  std::string pending;
  for (ssize_t count = 0; (count = read(input, buffer.data(), buffer.size())) > 0;) {
    pending.append(buffer.data(), count);
    std::string diverted;
    std::string passed;
    std::string_view rest = pending;
    while (Contains(rest, "\n")) {
      const std::string_view whole = TakeUntil(rest, '\n');
      std::string_view line = whole;
      const bool is_diverted = filter.Diverts(line);
      passed.append(whole.substr(0, whole.size() - line.size()));
      (is_diverted ? diverted : passed).append(line).push_back('\n');
    }
    pending.erase(0, pending.size() - rest.size());
    WriteAll(file, diverted);
    WriteAll(STDERR_FILENO, passed);
    pollfd more{.fd = input, .events = POLLIN};
    if (!pending.empty() && !filter.MayDivert(pending) && poll(&more, 1, kPatienceMs) == 0)
      WriteAll(STDERR_FILENO, std::exchange(pending, {}));
  }
  WriteAll(STDERR_FILENO, pending);
}

[[noreturn]] void BecomeFilter(int input, int file, StderrFilter& filter) {
  // Block all signals: the filter must outlive a Ctrl-C, to pass on the program's last output.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  dup2(input, STDIN_FILENO);
  dup2(file, STDOUT_FILENO);
  // Close the program's other descriptors, or whoever reads from one would not see it end.
  for (const std::string& name : NamesIn("/proc/self/fd")) {
    if (const auto number = ParseInteger(name); number > STDERR_FILENO)
      close(static_cast<int>(*number));
  }
  FilterUntilEnd(STDIN_FILENO, STDOUT_FILENO, filter);
  _exit(0);
}

}  // namespace

bool DivertStandardError(const std::string& path, StderrFilter& filter) {
  if (fcntl(STDERR_FILENO, F_GETFD) < 0) return false;
  Pipe pipe;
  if (!pipe.reading) return false;
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  // Fork twice, so that the program does not find a child that it never started.
  const pid_t child = file ? fork() : -1;
  if (child == 0) {
    pipe.writing.Close();
    const pid_t grandchild = fork();
    if (grandchild == 0) BecomeFilter(pipe.reading.number(), file.number(), filter);
    _exit(grandchild > 0 ? 0 : 1);
  }
  int status = 0;
  if (child > 0) waitpid(child, &status, 0);
  const bool is_running = child > 0 && status == 0;
  if (is_running) dup2(pipe.writing.number(), STDERR_FILENO);
  return is_running;
}

}  // namespace tickscope::internal
