#include "os/files/file_signals.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>

namespace tickscope::internal {
namespace {

std::atomic<bool> has_lost_pages = false;

void ReplaceLostPage(int signal, siginfo_t* info, void* /*context*/) {
  const auto page_bytes = static_cast<uintptr_t>(getpagesize());
  char* address = static_cast<char*>(info->si_addr);
  char* page = address - reinterpret_cast<uintptr_t>(address) % page_bytes;
  if (info->si_code == BUS_ADRERR &&
      mmap(page, page_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page) {
    has_lost_pages = true;
    return;
  }
  std::signal(signal, SIG_DFL);
  raise(signal);
}

// Unlike SIG_IGN, a handler is not inherited through exec. An inherited SIG_IGN is left in place.
void HandleUnlessIgnored(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void SurviveFileSignals() {
  HandleUnlessIgnored(SIGXFSZ, [](int /*signal*/, siginfo_t* /*info*/, void* /*context*/) {});
  HandleUnlessIgnored(SIGBUS, ReplaceLostPage);
}

void NoteTruncatedBinaries(Notes& notes) {
  if (!has_lost_pages) return;
  notes.Add("binary-rewritten",
            "a binary was rewritten while its symbols were read, so native names may be missing or "
            "wrong; run this again when the build has finished");
}

}  // namespace tickscope::internal
