#include "cli/terminal.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/unicode.h"
#include "os/files/real_files.h"
#include "present/words/names.h"

namespace tickscope::internal {

TextStyle StyleFor(std::optional<Stream> stream) {
  TextStyle style{.working_folder = RealFiles().RealPath(".")};
  if (!stream) return style;
  style.color = IsCapableTerminal(*stream) && RealFiles().Variable("NO_COLOR").value_or("").empty();
  if (const size_t width = TerminalWidth(*stream)) style.width = std::max<size_t>(width, 60);
  return style;
}

void PrintDiagnostic(std::string_view text) {
  WriteToStandardError(fmt::format("tickscope: {}\n", Printable(text)));
}

std::string AsTyped(std::string_view word) {
  return QuoteForShell(word, RealFiles().RealPath("."));
}

ProgressBar::ProgressBar(uint64_t total_bytes)
    : total_bytes_(total_bytes),
      enabled_(IsCapableTerminal(Stream::kError)),
      next_draw_(std::chrono::steady_clock::now() + std::chrono::milliseconds(300)) {}

ProgressBar::~ProgressBar() {
  if (visible_) WriteToStandardError("\r\x1b[K");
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
  WriteToStandardError(line);
}

}  // namespace tickscope::internal
