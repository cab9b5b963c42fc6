#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/notes.h"
#include "model/build/profile_builder.h"
#include "symbols/symbol_source.h"

namespace tickscope::internal {

// The executable and shared libraries of one process. While samples are being added, a frame in a
// library, or in no known code, holds its absolute address as its offset. NameFrames() then looks
// all of them up at once, and gives each symbol that it finds a code row.
class NativeModules {
 public:
  explicit NativeModules(ProfileBuilder& builder);

  // Returns the row of code that stands for the whole module.
  CodeId Add(const std::string& path, Mapping mapping, uint64_t slide,
             bool starts_exclude_file_offset);

  // The code row of the library that covers `address`, or else the row for unknown code.
  CodeId RowAt(uint64_t address) const;

  // On 64-bit Windows, old versions of V8, such as Node 4's, log only the low 32 bits of each
  // library's range, but whole addresses in ticks. If no library starts above 4 GiB, this moves
  // each to where most of the frames with its low bits lie, and gives it those frames. Call it
  // after the last sample and before NameFrames().
  void WidenCutRanges();

  // `symbols` may be null. With more than one job, they are looked up on another thread while
  // `meanwhile` runs. That must leave the profile's frames and `notes` alone.
  void NameFrames(SymbolSource* symbols, Notes& notes, unsigned jobs = 1,
                  const std::function<void()>& meanwhile = {});

  std::vector<LoadedModule> List() const;

 private:
  struct Module {
    LoadedModule loaded;
    CodeId row;
  };
  struct Range {
    uint64_t end;
    CodeId row;
    bool is_file;
  };

  // A module's frames, and the symbols that were found for their addresses.
  struct Lookup {
    const Module* module = nullptr;
    std::vector<FrameId> frames;
    std::vector<uint64_t> addresses;  // Sorted and distinct.
    SymbolMatches matches;
  };

  std::vector<Lookup> LookUp(SymbolSource* symbols, Notes& notes) const;
  void Apply(const Lookup& lookup);

  ProfileBuilder& builder_;
  std::vector<Module> modules_;  // The first stands for addresses in no library.
  std::map<std::string, size_t> by_path_;
  std::map<uint64_t, Range> by_start_;
};

}  // namespace tickscope::internal
