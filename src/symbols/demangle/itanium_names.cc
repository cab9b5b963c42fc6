#include "symbols/demangle/itanium_names.h"

#include <cxxabi.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "base/text/strings.h"
#include "symbols/symbol_collector.h"

namespace tickscope::internal {
namespace {

// GNU's demangler, and so `nm`, refuses longer names.
constexpr size_t kMaxMangledBytes = 1024;
// A cheap name grows to 2^24 bytes at the very worst.
constexpr size_t kMaxCheapSizeBits = 24;
// Of processor time, so load does not matter. A real name takes some microseconds.
constexpr int kChildMicrosecondsPerName = 100'000;

std::string_view WithoutVersion(std::string_view name) { return name.substr(0, name.find('@')); }

// Whether `text` starts with what follows the S or T of a back reference: "_", "0_", "1A_".
bool StartsWithReferenceNumber(std::string_view text) {
  for (const char c : text) {
    if (!IsDigit(c) && (c < 'A' || c > 'Z')) return c == '_';
  }
  return false;
}

// Writes each result with a NUL after it.
[[noreturn]] void RunDemanglingChild(std::span<const std::string_view> names, int descriptor) {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::signal(SIGVTALRM, SIG_DFL);
  sigset_t no_signals;
  sigemptyset(&no_signals);
  sigprocmask(SIG_SETMASK, &no_signals, nullptr);
  for (const std::string_view name : names) {
    const itimerval limit{.it_value = {.tv_usec = kChildMicrosecondsPerName}};
    if (setitimer(ITIMER_VIRTUAL, &limit, nullptr) != 0) break;
    const std::string readable = DemangleItanium(name);
    const auto size = static_cast<ssize_t>(readable.size() + 1);
    if (readable.size() > kMaxDemangledBytes || write(descriptor, readable.c_str(), size) != size) {
      break;
    }
  }
  _exit(0);
}

std::vector<std::string> ReadChildResults(int descriptor) {
  std::string text;
  char block[4096];
  while (text.size() < kMaxTotalNameBytes) {
    const ssize_t count = read(descriptor, block, sizeof(block));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    text.append(block, count);
  }
  std::vector<std::string> results;
  for (std::string_view rest = text; rest.find('\0') != std::string_view::npos;) {
    results.emplace_back(TakeUntil(rest, '\0'));
  }
  return results;
}

}  // namespace

bool IsItaniumName(std::string_view name) {
  return (name.starts_with("_Z") || name.starts_with("_GLOBAL_")) &&
         WithoutVersion(name).size() <= kMaxMangledBytes &&
         name.find('\0') == std::string_view::npos;
}

// Counts without parsing, so letters inside identifiers count too. That errs on the safe side.
bool IsCheapToDemangle(std::string_view name) {
  name = WithoutVersion(name);
  size_t substitutions = 0, parameters = 0, scopes = 0, packs = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i + 1);
    switch (name[i]) {
      case 'S':
        substitutions += StartsWithReferenceNumber(rest);
        break;
      case 'T':
        parameters += StartsWithReferenceNumber(rest);
        break;
      case 'Z':
        ++scopes;
        break;
      case 'c':
        scopes += rest.starts_with('v');
        break;
      case 'D':
      case 's':
        packs += rest.starts_with('p');
        break;
      default:
        break;
    }
  }
  // A reference at most doubles the text. Template parameters can do so anew in each nested scope,
  // and a pack expansion repeats its pattern for each of fewer arguments than the name has bytes.
  const size_t size_bits = std::bit_width(name.size());
  const size_t growth_bits =
      parameters == 0 ? substitutions : (substitutions + parameters) * scopes + packs * size_bits;
  return size_bits + growth_bits <= kMaxCheapSizeBits;
}

std::string DemangleItanium(std::string_view name) {
  const std::string mangled(WithoutVersion(name));
  char* const text = abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr);
  if (text == nullptr) return std::string(name);
  std::string readable = text;
  std::free(text);
  return readable.append(name.substr(mangled.size()));
}

std::vector<std::string> DemangleInChildProcess(std::span<const std::string_view> names) {
  int ends[2];
  if (pipe(ends) != 0) return {};
  const pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    RunDemanglingChild(names, ends[1]);
  }
  close(ends[1]);
  std::vector<std::string> results = ReadChildResults(ends[0]);
  close(ends[0]);
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return results;
}

}  // namespace tickscope::internal
