#pragma once

#include <stdexcept>

namespace tickscope {

// An input, filter or argument that cannot be used. The message is one line with the cause and the
// remedy. It may quote the input, control characters included.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tickscope
