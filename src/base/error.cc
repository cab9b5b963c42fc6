#include "base/error.h"

#include <cerrno>
#include <system_error>

namespace tickscope::internal {

std::string LastSystemError() { return std::generic_category().message(errno); }

}  // namespace tickscope::internal
