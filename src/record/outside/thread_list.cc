#include "record/outside/thread_list.h"

namespace tickscope::internal {

bool ThreadList::Update() {
  started_.clear();
  std::set<int64_t> living;
  for (ProcThread& thread : ProcThread::AllOf(process_id_)) {
    living.insert(thread.id);
    if (!known_.contains(thread.id)) started_.push_back(std::move(thread));
  }
  ended_.clear();
  for (const int64_t id : known_) {
    if (!living.contains(id)) ended_.push_back(id);
  }
  // Node keeps some threads until it exits. Both an exit and an exec leave only the main thread.
  if (living.empty() || (known_.size() > 1 && ended_.size() + 1 >= known_.size())) return false;
  known_ = std::move(living);
  return true;
}

}  // namespace tickscope::internal
