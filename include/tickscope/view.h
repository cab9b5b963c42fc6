#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tickscope/profile.h"

// Filters a profile, and adds up its samples by function or as a call tree.

namespace tickscope {

// Empty members select everything. Patterns are RE2 expressions, sought in names and files.
struct Filter {
  std::optional<std::chrono::microseconds> start{};  // Both ends are included.
  std::optional<std::chrono::microseconds> end{};
  std::vector<std::size_t> threads{};  // Indexes into Profile::threads().
  std::vector<VmState> states{};
  std::vector<std::string> focus{};   // Keep samples with a frame that matches one of these.
  std::vector<std::string> ignore{};  // Drop such samples.
  std::vector<std::string> hide{};    // Drop such frames, charging their callers.
  bool expand_inlined = true;
  bool use_source_maps = true;  // Looks for them in the profile and in local files.
};

// Idle ticks are counted, but take no time unless the filter asks for their state. `time` is zero
// for a profile that measures something else, such as the bytes of a heap profile.
struct Weight {
  std::uint64_t ticks = 0;
  std::chrono::microseconds time{};
};

struct FunctionTotals {
  Function function{};
  // The samples in which the function itself was running.
  Weight self{};
  // Those, plus native code and GC while it was the innermost script function on the stack.
  Weight own{};
  // The samples in which it was anywhere on the stack. Recursion counts once.
  Weight total{};
};

struct TreeOptions {
  bool bottom_up = false;     // Start at the running functions; children are callers.
  double min_share = 0;       // Leave out nodes with less of the view's total, from 0 to 1.
  std::size_t max_depth = 0;  // Levels; 0 for all.
};

struct CallNode {
  const Function& function;  // Lasts as long as the view.
  std::size_t depth;         // 0 for a root.
  Weight self;               // Bottom-up: the part of `total` in which the root was running.
  Weight total;
};

// The part of a profile that a filter selects. It keeps the profile's data alive and never changes,
// so any thread may read it. Copies share their data.
class View {
 public:
  // Throws Error for an invalid pattern, an unknown thread, or a range on a profile without times.
  explicit View(const Profile& profile, const Filter& filter = {});

  // A move copies too, so that no View is ever empty.
  View(const View&) = default;
  View& operator=(const View&) = default;

  Weight total() const;

  // Problems with the view that are no errors, such as a pattern that matches nothing.
  const std::vector<std::string>& warnings() const;

  // Every sampled function, by self time, hottest first.
  std::vector<FunctionTotals> Functions() const;

  // Visits each node before its children, the heaviest first. `visit` returns whether to descend.
  void WalkTree(const std::function<bool(const CallNode&)>& visit,
                const TreeOptions& options = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace tickscope
