#pragma once

#include "os/descriptor.h"

namespace tickscope::internal {

// Tells a signal that was sent to this process alone from one that was sent to its whole group, as
// a terminal does on Ctrl-C. Nothing in a signal says which, so a second process in the group waits
// to see whether it gets one too. The signals must be blocked before it is made.
class SignalWitness {
 public:
  SignalWitness();
  ~SignalWitness();

  int process_id() const { return process_id_; }

  // Whether the witness has got `signal` since it was last asked. Takes a moment to say no.
  bool AlsoGot(int signal) const;

 private:
  Descriptor socket_;
  int process_id_ = -1;
};

}  // namespace tickscope::internal
