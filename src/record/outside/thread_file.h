#pragma once

#include <memory>
#include <optional>
#include <string>

#include "os/files/line_writer.h"
#include "probe/stack_walker.h"
#include "run_folder/sample_file.h"

namespace tickscope::internal {

// Walks one thread's stacks, collects its ticks, and writes them to a sample file. Its memory is
// bounded, however long it is used.
class ThreadFile {
 public:
  // Written ticks survive a kill, so this is about how much of a recording one can cost.
  static constexpr Micros kWritePeriod = 200'000;

  // `process` must outlive it.
  ThreadFile(ProcessProbe& process, const SampleFileHeader& header, bool keeps_source);

  struct Walked {
    const WalkedStack& stack;  // Valid until the next walk.
    StackId id;                // Valid until the next Write().
  };

  // Snapshots must come in order of `time`, which is on SteadyClockUs().
  Walked Walk(const ThreadSnapshot& snapshot, Micros time);
  StackId MarkerStack(FunctionKind kind, std::string_view name);
  const Profile& profile() const { return walker_->builder().profile(); }

  // What has not been written yet.
  SampleBatch& batch() { return batch_; }

  // Both throw Error. Write() needs the file that Create() makes.
  // `zero` is for SampleFileHeader::zero.
  void Create(const std::string& path, std::optional<Micros> zero = std::nullopt);
  void Write();
  bool exists() const { return file_.has_value(); }

 private:
  // A stack whose names were read from the heap some time after its snapshot was taken.
  struct LateReading {
    StackId stack{};
    size_t first_tick = 0;  // The ticks that have it are in the batch from here on.
    Micros read = 0;
  };

  void VoidReadingsAfter(Micros time);

  ProcessProbe& process_;
  std::unique_ptr<StackWalker> walker_;
  SampleFileWriter lines_;
  SampleBatch batch_;
  std::optional<LineWriter> file_;
  std::vector<LateReading> readings_;
  bool was_freeing_code_ = false;
};

}  // namespace tickscope::internal
