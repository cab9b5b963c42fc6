#pragma once

#include <functional>

#include "os/descriptor.h"

namespace tickscope::internal {

// A forked process that does a piece of clean-up if this one does not, even after SIGKILL. It waits
// until this object is destroyed or this process ends, and then runs `clean_up` on its own copy of
// the memory, unless it was dismissed. It has a session of its own and none of this process's
// descriptors, so Ctrl-C does not reach it and no reader of our output waits for it.
class Guardian {
 public:
  // `name` is what `ps` shows, up to 15 characters. No other thread may hold a lock that `clean_up`
  // takes. Throws Error.
  Guardian(const char* name, const std::function<void()>& clean_up);

  void Dismiss();

 private:
  Descriptor line_;
};

}  // namespace tickscope::internal
