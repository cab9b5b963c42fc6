#include "os/process/signal_witness.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace tickscope::internal {
namespace {

[[noreturn]] void AnswerAsWitness(int socket) {
  // Under our name, `pkill tickscope` would hit the witness too, and look like a signal to the
  // group.
  prctl(PR_SET_NAME, "signal-witness");
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != socket) close(stream);
  }
  for (char signal = 0; read(socket, &signal, 1) == 1;) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, signal);
    const timespec patience{.tv_sec = 0, .tv_nsec = 30'000'000};
    const char got = sigtimedwait(&asked, nullptr, &patience) == signal ? 1 : 0;
    send(socket, &got, 1, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

SignalWitness::SignalWitness() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  process_id_ = fork();
  if (process_id_ == 0) {
    close(ends[0]);
    AnswerAsWitness(ends[1]);
  }
  close(ends[1]);
  socket_ = Descriptor(ends[0]);
}

SignalWitness::~SignalWitness() {
  socket_.Close();  // This tells the witness to end.
  if (process_id_ > 0) waitpid(process_id_, nullptr, 0);
}

bool SignalWitness::AlsoGot(int signal) const {
  char byte = static_cast<char>(signal);
  return send(socket_.number(), &byte, 1, MSG_NOSIGNAL) == 1 &&
         read(socket_.number(), &byte, 1) == 1 && byte == 1;
}

}  // namespace tickscope::internal
