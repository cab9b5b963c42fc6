#pragma once

#include <map>
#include <span>
#include <string>

#include "base/notes.h"
#include "run_folder/sample_file.h"

namespace tickscope::internal {

// The stacks that `tickscope run` took from outside at the ticks of one V8 log. They have a line in
// every tier, the callers of garbage collection and the names in addons, which the log's lack.
class ExactStacks {
 public:
  // Text that is not such a file gives no stacks. Throws Error as ParseSampleFile() does.
  ExactStacks(std::string_view text, const std::string& path, Notes& notes);

  // The names of the log's scripts, by V8's ids. Those from eval have none in the log.
  const std::map<int64_t, std::string>& script_urls() const { return script_urls_; }

  // Gives each tick of the log's only thread its exact stack, if one was taken and is the better.
  // `addresses` has the running instruction of each tick. Returns the time at which each tick was
  // taken, on the system's monotonic clock, as far as that is known.
  std::vector<std::optional<Micros>> Apply(std::span<const uint64_t> addresses, Profile& log) const;

 private:
  Profile profile_;
  std::vector<StoredTick> ticks_;
  std::optional<Micros> zero_;
  std::map<int64_t, std::string> script_urls_;
};

}  // namespace tickscope::internal
