#include "cli/terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/text/unicode.h"

namespace tickscope::internal {
namespace {

bool IsCapableTerminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

TextStyle StyleFor(int descriptor) {
  const char* no_color = std::getenv("NO_COLOR");
  std::error_code ignored;
  TextStyle style{
      .color = IsCapableTerminal(descriptor) && (no_color == nullptr || *no_color == '\0'),
      .working_folder = std::filesystem::current_path(ignored)};
  if (winsize size{}; ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    style.width = std::max<size_t>(size.ws_col, 60);
  return style;
}

void PrintDiagnostic(std::string_view text) {
  std::fputs(fmt::format("tickscope: {}\n", Printable(text)).c_str(), stderr);
}

ProgressBar::ProgressBar(uint64_t total_bytes)
    : total_bytes_(total_bytes),
      enabled_(IsCapableTerminal(STDERR_FILENO)),
      next_draw_(std::chrono::steady_clock::now() + std::chrono::milliseconds(300)) {}

ProgressBar::~ProgressBar() {
  if (visible_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::Update(uint64_t bytes_done) {
  constexpr uint64_t kCells = 30;
  if (!enabled_ || std::chrono::steady_clock::now() < next_draw_) return;
  next_draw_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  visible_ = true;
  std::string line = fmt::format("\r\x1b[KReading {} MB", bytes_done / 1'000'000);
  if (total_bytes_ > 0) {
    const uint64_t percent = std::min<uint64_t>(100, bytes_done * 100 / total_bytes_);
    const uint64_t filled = percent * kCells / 100;
    line += fmt::format(" of {} [{}{}] {}%", total_bytes_ / 1'000'000, std::string(filled, '#'),
                        std::string(kCells - filled, '.'), percent);
  }
  std::fputs(line.c_str(), stderr);
}

}  // namespace tickscope::internal
