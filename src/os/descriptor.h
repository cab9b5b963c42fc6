#pragma once

#include <string_view>
#include <utility>

namespace tickscope::internal {

// Owns an open file descriptor, and closes it. A negative number stands for none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { Close(); }

  void Close();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// The two ends of a new pipe, which exec closes. If no pipe can be made, both ends are empty and
// `errno` is set.
struct Pipe {
  Pipe();

  Descriptor reading;
  Descriptor writing;
};

// Writes every byte, however many calls that takes. Returns false, with `errno` set, if it cannot.
bool WriteAll(int descriptor, std::string_view bytes);

}  // namespace tickscope::internal
