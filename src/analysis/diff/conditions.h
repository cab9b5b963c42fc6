#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "view/view.h"

namespace tickscope::internal {

// What, beside the program's code, decides how long a run takes.
struct RunConditions {
  std::set<std::string> engine_builds;     // "V8 13.6.233.17-node.49"
  std::set<std::string> runtime_versions;  // "Node 24.3.0"
  std::optional<std::set<std::string>> flags;
  std::optional<int> exit_status;
  bool has_crash = false;   // Of any thread in it, whatever the exit status says.
  bool lacks_part = false;  // Some of its work is known not to be in the profile.
};

RunConditions ConditionsOf(const View& run);

// How the conditions of two sets of runs differ.
struct Comparability {
  std::vector<std::string> warnings;  // Whole sentences.
  // A side with a run that stopped early, or is partly missing, seems faster than it is.
  bool before_is_understated = false;
  bool after_is_understated = false;
};

Comparability CompareConditions(std::span<const RunConditions> before,
                                std::span<const RunConditions> after);

}  // namespace tickscope::internal
