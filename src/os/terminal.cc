#include "os/terminal.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "os/descriptor.h"
#include "os/files/real_files.h"

namespace tickscope::internal {

bool NamesTerminal(const std::string& path) {
  if (path == "-") return isatty(STDOUT_FILENO) != 0;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISCHR(status.st_mode)) return false;
  const Descriptor device(open(path.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  return isatty(device.number()) != 0;
}

bool IsCapableTerminal(Stream stream) {
  return isatty(static_cast<int>(stream)) != 0 && RealFiles().Variable("TERM") != "dumb";
}

size_t TerminalWidth(Stream stream) {
  winsize size{};
  return ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void WriteToStandardError(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace tickscope::internal
