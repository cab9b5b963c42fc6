#include "os/descriptor.h"

#include <unistd.h>

namespace tickscope::internal {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

}  // namespace tickscope::internal
