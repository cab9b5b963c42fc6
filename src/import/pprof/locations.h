#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "import/pprof/node_profilers.h"
#include "import/pprof/pprof_file.h"
#include "model/build/profile_builder.h"

namespace tickscope::internal::pprof {

// Turns the mappings, functions and locations of a file into frames, and lists of them into stacks.
class Locations {
 public:
  // Reads the three tables. `file` and `builder` must outlive this.
  Locations(File& file, Writer writer, ProfileBuilder& builder);

  // `ids` are a sample's locations, innermost first.
  StackId StackOf(std::span<const uint64_t> ids);

  // Whether the sample is Datadog's sum for the threads that it does not sample.
  bool IsOtherThreads(std::span<const uint64_t> ids) const;

 private:
  enum class Role : uint8_t { kFrame, kMadeUpRoot, kOtherThreads };
  struct ListedFunction {
    LabelledFunction label;
    Role role = Role::kFrame;
    CodeId code = kNo<CodeId>;  // kNo if the function depends on the location.
    bool has_lines = true;      // False if its lines are in another file than the function.
  };
  struct ListedLocation {
    std::vector<FrameId> frames;  // Outermost first.
    Role role = Role::kFrame;
  };

  void AddFunction(std::string_view message);
  void AddLocation(std::string_view message);
  CodeId CodeOf(const LabelledFunction& function);
  FrameId FrameOfLine(std::string_view message, bool is_inlined);
  FrameId FrameWithoutSymbol(uint64_t mapping, uint64_t address);
  void NoteIfMerged(const Frame& frame, uint64_t function_id);

  File& file_;
  Writer writer_;
  ProfileBuilder& builder_;
  HashMap<uint64_t, uint64_t> mappings_;  // To the file name's index.
  HashMap<uint64_t, ListedFunction> functions_;
  HashMap<uint64_t, ListedLocation> locations_;
  HashMap<std::tuple<uint64_t, CodeId>, uint32_t> first_lines_;  // By the function's id and code.
  bool has_noted_merging_ = false;
};

}  // namespace tickscope::internal::pprof
