#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/build/profile_builder.h"
#include "run_folder/json_lines.h"

// A sample file holds what the outside sampler saw of one thread, with its own names and lines. It
// is a stored format: see docs/sample-file.md.

namespace tickscope::internal {

inline constexpr JsonLinesFormat kSampleFormat{"tickscope-samples", 1};
inline constexpr std::string_view kSampleFileEnding = ".samples";

// What made the sampler take a snapshot.
enum class SampleTrigger : uint8_t {
  kPerf,
  kPtrace,
  kV8Tick,  // The file only adds exact stacks to the ticks of a V8 log.
};
inline constexpr std::array<std::string_view, 3> kSampleTriggerNames = {"perf", "ptrace",
                                                                        "v8-tick"};

// The name of the file that holds the exact stacks for a V8 log of a recorded run.
std::string ExactStacksName(std::string_view log_name);

struct SampleFileHeader {
  int64_t process_id = 0;
  int64_t thread_id = 0;
  Micros interval = 1000;
  SampleTrigger trigger = SampleTrigger::kPerf;
  int v8_version = 0;          // 100 * major + minor.
  std::optional<Micros> zero;  // When the file's clock was 0, on the system's monotonic clock.
};

struct StoredTick {
  Micros time = 0;
  StackId stack{};  // The empty stack for an idle tick.
  VmState state = VmState::kIdle;
  uint64_t address = 0;  // Of the running instruction. Stored only for SampleTrigger::kV8Tick.
};

// What a thread did during some time.
struct SampleBatch {
  ThreadRole role = ThreadRole::kHelper;
  std::string thread_name;
  std::vector<StoredTick> ticks;
  std::vector<Micros> loop_turns;
};

// Makes the lines of a sample file. Each line after the header holds a batch, and the rows that the
// profile has gained since the line before.
class SampleFileWriter {
 public:
  SampleFileWriter(const SampleFileHeader& header, bool keeps_source)
      : header_(header), keeps_source_(keeps_source) {}

  void SetZero(Micros zero) { header_.zero = zero; }
  std::string HeaderLine() const;
  std::string BatchLine(const Profile& profile, const SampleBatch& batch);

  // Say that the profile's stacks, or all its tables, have been emptied since the last line.
  void RestartStacks() { stacks_.Restart(); }
  void RestartAll();

 private:
  // The file's numbers for the rows of one table. They are never used twice, so that a reader who
  // has lost a line cannot take one row for another.
  struct Numbering {
    uint64_t first = 0;    // That of the table's present row 0.
    uint64_t written = 0;  // How many of its present rows are in the file.

    uint64_t next() const { return first + written; }
    void Restart() { *this = {next()}; }
  };

  // The file's number for a stack. The empty one is 0, and is no row.
  uint64_t NumberOf(StackId stack) const {
    return stack == StackTree::kRoot ? 0 : stacks_.first + Index(stack);
  }

  SampleFileHeader header_;
  bool keeps_source_;
  Numbering scripts_, functions_, frames_, stacks_;
};

// A whole sample file. Its stacks belong to the profile that it was read into.
struct SampleFile {
  SampleFileHeader header;
  SampleBatch all;
};

// Whether the first bytes of a file are those of a sample file.
bool StartsLikeSampleFile(std::string_view head);

// Nothing if the text lacks the format's header. A damaged line gets a note, and the frames that it
// would have introduced are unknown. Throws Error for a newer version, or past base/limits.h.
std::optional<SampleFile> ParseSampleFile(std::string_view text, const std::string& path,
                                          ProfileBuilder& builder, Notes& notes);

}  // namespace tickscope::internal
