#include "record/outside/thread_file.h"

#include "os/clock.h"

namespace tickscope::internal {

ThreadFile::ThreadFile(ProcessProbe& process, const SampleFileHeader& header, bool keeps_source)
    : process_(process),
      walker_(std::make_unique<StackWalker>(process)),
      lines_(header, keeps_source) {}

const WalkedStack& ThreadFile::Walk(const ThreadSnapshot& snapshot) {
  return walker_->Walk(snapshot, SteadyClockUs());
}

StackId ThreadFile::StackOf(const WalkedStack& walked) {
  return walked.InternIn(walker_->builder().profile().stacks);
}

StackId ThreadFile::MarkerStack(std::string_view name) {
  ProfileBuilder& builder = walker_->builder();
  return StackOf(
      {{builder.InternFrame({.code = builder.InternCode(FunctionKind::kMarker, name)})}});
}

void ThreadFile::Create(const std::string& path) {
  file_.emplace(path, LineWriter::Mode::kCreate);
  file_->Add(lines_.HeaderLine());
}

void ThreadFile::Write() {
  constexpr size_t kMostStacks = 100'000;
  if (!file_ || (batch_.ticks.empty() && batch_.loop_turns.empty())) return;
  const std::string line = lines_.BatchLine(profile(), batch_);
  batch_.ticks.clear();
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
