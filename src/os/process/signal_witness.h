#pragma once

#include "os/descriptor.h"

namespace tickscope::internal {

// Finds out whether a signal was sent to this process alone or to its whole process group, as a
// terminal does on Ctrl-C. The signal itself does not say. So the witness is a second process in
// the group, which is asked whether it got the signal too. Block the signals before creating it.
class SignalWitness {
 public:
  SignalWitness();
  ~SignalWitness();

  int process_id() const { return process_id_; }

  // Whether the witness has received `signal` since it was last asked about that signal. It waits
  // 30 ms before it answers no.
  bool AlsoGot(int signal) const;

 private:
  Descriptor socket_;
  int process_id_ = -1;
};

}  // namespace tickscope::internal
