#include "record/outside/thread_file.h"

#include <utility>

#include "os/clock.h"

namespace tickscope::internal {

ThreadFile::ThreadFile(ProcessProbe& process, const SampleFileHeader& header, bool keeps_source)
    : process_(process),
      walker_(std::make_unique<StackWalker>(process)),
      lines_(header, keeps_source) {}

ThreadFile::Walked ThreadFile::Walk(const ThreadSnapshot& snapshot, Micros time) {
  const WalkedStack& walked = walker_->Walk(snapshot, time);
  if (std::exchange(was_freeing_code_, walked.is_freeing_code) && !walked.is_freeing_code)
    VoidReadingsAfter(time);
  const StackId stack = walked.InternIn(walker_->builder().profile().stacks);
  // Once one reading in a row is in doubt, the later ones may have relied on it.
  std::erase_if(readings_, [&](const LateReading& reading) { return reading.read < time; });
  if (walked.has_new_code || !readings_.empty())
    readings_.push_back({stack, batch_.ticks.size(),
                         walked.has_new_code ? SteadyClockUs() : readings_.back().read});
  return {walked, stack};
}

// If this process is held up, it may read the heap only after a collection has freed the code of a
// snapshot and other code has taken its place. That shows when the collection's own snapshots come.
void ThreadFile::VoidReadingsAfter(Micros time) {
  for (const LateReading& reading : std::exchange(readings_, {})) {
    for (size_t i = reading.first_tick; reading.read > time && i < batch_.ticks.size(); ++i) {
      if (batch_.ticks[i].stack == reading.stack)
        batch_.ticks[i].stack = MarkerStack(FunctionKind::kUnknown, kUnreadableName);
    }
  }
}

StackId ThreadFile::MarkerStack(FunctionKind kind, std::string_view name) {
  ProfileBuilder& builder = walker_->builder();
  return builder.profile().stacks.Intern(
      StackTree::kRoot, builder.InternFrame({.code = builder.InternCode(kind, name)}));
}

void ThreadFile::Create(const std::string& path, std::optional<Micros> zero) {
  if (zero) lines_.SetZero(*zero);
  file_.emplace(path, LineWriter::Mode::kCreate);
  file_->Add(lines_.HeaderLine());
}

void ThreadFile::Write() {
  constexpr size_t kMostStacks = 100'000;
  if (!file_ || (batch_.ticks.empty() && batch_.loop_turns.empty())) return;
  const std::string line = lines_.BatchLine(profile(), batch_);
  batch_.ticks.clear();
  readings_.clear();
  batch_.loop_turns.clear();
  if (walker_->is_full()) {
    walker_ = std::make_unique<StackWalker>(process_);
    lines_.RestartAll();
  } else if (profile().stacks.size() > kMostStacks) {
    walker_->builder().profile().stacks = StackTree();
    lines_.RestartStacks();
  }
  file_->Add(line);
}

}  // namespace tickscope::internal
