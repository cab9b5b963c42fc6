#include "base/io/sink.h"

#include <fmt/format.h>

namespace tickscope::internal {

void Sink::Flush() {
  if (!buffer_.empty()) Deliver(buffer_);
  buffer_.clear();
}

void Sink::PrintList(fmt::string_view format, fmt::format_args args) {
  fmt::memory_buffer text;
  fmt::vformat_to(fmt::appender(text), format, args);
  Write({text.data(), text.size()});
}

}  // namespace tickscope::internal
