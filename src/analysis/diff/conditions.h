#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// The circumstances of a run, other than the program's code, that affect how long it takes.
struct RunConditions {
  std::set<std::string> engine_builds;         // "V8 13.6.233.17-node.49"
  std::set<std::string> runtime_versions;      // "Node 24.3.0"
  std::optional<std::set<std::string>> flags;  // V8's flags; absent if they were not recorded.
  std::optional<int> exit_status;
  bool has_crash = false;   // Some process or worker died of an exception, whatever the status.
  bool lacks_part = false;  // Some of its work is known not to be in the profile.
  std::optional<int64_t> merged_profiles;  // How many profiles it holds, if it is a merged one.
};

RunConditions ConditionsOf(const View& run);

// How the conditions of two sets of runs differ.
struct Comparability {
  std::vector<std::string> warnings;  // Whole sentences.
  // Whether a side has a run that stopped early or is partly missing, and so looks too fast.
  bool before_is_understated = false;
  bool after_is_understated = false;
};

Comparability CompareConditions(std::span<const RunConditions> before,
                                std::span<const RunConditions> after);

}  // namespace tickscope::internal
