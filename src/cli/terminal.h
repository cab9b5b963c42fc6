#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "os/terminal.h"
#include "present/tables/style.h"

namespace tickscope::internal {

// Colour only on a terminal and without NO_COLOR. Pass nothing for output to a file.
TextStyle StyleFor(std::optional<Stream> stream);

// One line on standard error, with nothing in it that a terminal would obey.
void PrintDiagnostic(std::string_view text);

// `word` as the user would have to type it on a command line.
std::string AsTyped(std::string_view word);

// Shows on standard error, if that is a terminal, once the work has taken a noticeable time.
class ProgressBar {
 public:
  explicit ProgressBar(uint64_t total_bytes);  // 0 if not known.
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Update(uint64_t bytes_done);

 private:
  uint64_t total_bytes_;
  bool enabled_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace tickscope::internal
