#include "os/descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace tickscope::internal {

void Descriptor::Close() {
  if (number_ >= 0) close(std::exchange(number_, -1));
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
}

}  // namespace tickscope::internal
