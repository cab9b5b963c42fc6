#include "tickscope/profile.h"

#include "api/boundary.h"

namespace tickscope {

Profile::Profile(std::shared_ptr<const internal::ProfileState> state) : state_(std::move(state)) {}

const std::vector<ThreadInfo>& Profile::threads() const { return state_->threads; }
const std::vector<std::string>& Profile::warnings() const { return state_->warnings; }

}  // namespace tickscope
