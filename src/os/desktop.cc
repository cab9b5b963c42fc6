#include "os/desktop.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace tickscope::internal {

void OpenInBrowser(const std::string& path, Notes& notes) {
#ifdef __APPLE__
  std::string program = "open";
#else
  std::string program = "xdg-open";
#endif
  if (const char* chosen = std::getenv("BROWSER"); chosen != nullptr && *chosen != '\0')
    program = chosen;
  std::string file = path.starts_with('/') ? path : "./" + path;
  const std::array<char*, 3> words = {program.data(), file.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return;
  notes.Add("no-browser", fmt::format("cannot start {}: {}; open the page by hand, or set BROWSER",
                                      program, std::strerror(error)));
}

}  // namespace tickscope::internal
