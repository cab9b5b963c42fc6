#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace tickscope::internal {

// Buffered output. Writing may throw Error. The owner calls Close() once everything is written.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  void Write(std::string_view bytes) {
    buffer_.append(bytes);
    if (buffer_.size() >= kBufferBytes) Flush();
  }
  void Write(char byte) {
    buffer_ += byte;
    if (buffer_.size() >= kBufferBytes) Flush();
  }
  template <typename... Args>
  void Print(fmt::format_string<Args...> format, Args&&... args) {
    PrintList(format, fmt::make_format_args(args...));
  }

  void Close() {
    Flush();
    Finish();
  }

 protected:
  void Flush();

 private:
  static constexpr size_t kBufferBytes = size_t{1} << 16;

  virtual void Deliver(std::string_view bytes) = 0;
  virtual void Finish() {}
  void PrintList(fmt::string_view format, fmt::format_args args);

  std::string buffer_;
};

class StringSink final : public Sink {
 public:
  const std::string& text() {
    Flush();
    return text_;
  }

 private:
  void Deliver(std::string_view bytes) override { text_.append(bytes); }
  std::string text_;
};

}  // namespace tickscope::internal
