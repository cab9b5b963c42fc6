// Tells whether this user may use perf, or else ptrace, on a process that is not its descendant.
// Usage: try-rights perf|ptrace. It prints the reason if not.
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const pid_t parent = getpid();
  // The child tries it on its parent, because Yama makes an exception for descendants.
  if (fork() != 0) return wait(NULL) < 0;
  struct perf_event_attr clock = {.type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof clock,
                                  .config = PERF_COUNT_SW_TASK_CLOCK,
                                  .exclude_kernel = 1};
  const long result = strcmp(argv[1], "perf") == 0
                          ? syscall(SYS_perf_event_open, &clock, parent, -1, -1, 0)
                          : ptrace(PTRACE_SEIZE, parent, NULL, NULL);
  if (result < 0) perror(argv[1]);
  return 0;
}
