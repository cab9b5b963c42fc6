#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/notes.h"
#include "model/profile.h"
#include "model/time_range.h"
#include "source/source_function.h"

namespace tickscope::internal {

// What the user asked to see. Empty members select everything.
struct Filter {
  TimeRange range;
  std::vector<int64_t> process_ids;
  std::vector<ThreadId> threads;
  std::bitset<kVmStateNames.size()> states;
  std::vector<std::string> focus;   // Keep samples with a frame that matches one of these.
  std::vector<std::string> ignore;  // Drop samples with a frame that matches one of these.
  std::vector<std::string> hide;    // Remove matching frames, but keep their samples.
  std::vector<std::string> routes;  // Keep samples of the routes that match one of these.
  bool only_app = false;            // Hide every frame that is not the app's.
  // Hide the frames of these categories. No option sets it, but the page's switches do.
  std::bitset<kCategoryNames.size()> hidden_categories;
  bool expand_inlined = true;
  bool infer_gc_callers = true;

  bool Selects(VmState state) const { return states.none() || states[Index(state)]; }
  std::bitset<kCategoryNames.size()> AllHiddenCategories() const {
    return only_app ? decltype(hidden_categories)().set().reset(Index(Category::kApp))
                    : hidden_categories;
  }
  // Whether --state selects waiting or logging ticks. A view's total then includes time that is
  // also listed as idle or logging, so it must not be called busy.
  bool SelectsRestingTime() const {
    return states.any() && (Selects(VmState::kAtomicsWait) || Selects(VmState::kLogging));
  }
  // Whether it may leave out samples that lie in its range and threads.
  bool drops_samples() const {
    return states.any() || !focus.empty() || !ignore.empty() || !routes.empty();
  }
};

// The threads that `filter` selects. Throws Error if it names one that the profile lacks, or gives
// a range for one without times, or routes where no requests were recorded.
std::vector<ThreadId> SelectThreads(const Profile& profile, const Filter& filter);

// The compiled regular expressions of a filter's `focus`, `ignore`, `hide` and `routes`.
class Patterns {
 public:
  // Which kinds of pattern match a function. They are bits, so the verdict on a stack is the union
  // of the verdicts on its frames.
  enum Verdict : uint8_t { kFocused = 1, kIgnored = 2, kHidden = 4, kRouted = 8 };

  // Throws UsageError for an invalid expression.
  explicit Patterns(const Filter& filter);
  Patterns(const Patterns&) = delete;
  Patterns& operator=(const Patterns&) = delete;
  ~Patterns();

  bool empty() const { return patterns_.empty() && hidden_categories_.none(); }
  // Returns the Verdict bits of the patterns that match a function's name or file.
  uint8_t Match(const SourceFunction& function);
  bool MatchesRoute(std::string_view route);
  bool Keeps(uint8_t stack_verdict) const {
    return (stack_verdict & (kFocused | kIgnored)) == (has_focus_ ? kFocused : 0);
  }

  // Warns of each expression that no call of Match() has matched.
  void NoteUnmatched(Notes& notes) const;

 private:
  struct Pattern;
  std::vector<std::unique_ptr<Pattern>> patterns_;
  bool has_focus_;
  std::bitset<kCategoryNames.size()> hidden_categories_;
};

}  // namespace tickscope::internal
