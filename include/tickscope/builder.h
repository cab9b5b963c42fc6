#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tickscope/profile.h"

// Builds a profile from samples that you have taken yourself.

namespace tickscope {

// Makes a profile of one thread from what an engine reports, in the order in which it happened. An
// address stands for the code that lies there when its stack is recorded; failing that a symbol,
// a library, or "(unknown)". Ranges that wrap around the address space throw Error.
class ProfileBuilder {
 public:
  // Each stack weighs `interval`, which must be positive and at most a minute.
  explicit ProfileBuilder(std::chrono::microseconds interval = std::chrono::milliseconds(1));
  ProfileBuilder(ProfileBuilder&&) noexcept;
  ProfileBuilder& operator=(ProfileBuilder&&) noexcept;
  ~ProfileBuilder();

  // Addresses in this range that no code or symbol covers get the library's name. The file is not
  // opened.
  void AddLibrary(const std::string& path, std::uint64_t start, std::uint64_t size);

  // Adds a native function. It also names the addresses that were recorded before this call.
  void AddSymbol(const std::string& name, std::uint64_t start, std::uint64_t size);

  // Adds one compiled version of `function`. It replaces all code that it overlaps.
  void AddCode(const Function& function, std::uint64_t start, std::uint64_t size);

  // These return false, and change nothing, if no code starts at the address.
  bool MoveCode(std::uint64_t from, std::uint64_t to);
  bool RemoveCode(std::uint64_t start);

  // One tick: the program counter, then return addresses, innermost first. `time` is by default one
  // interval after the last tick's. Throws Error for an empty stack or a time that runs backwards.
  void RecordStack(const std::vector<std::uint64_t>& addresses, VmState state = VmState::kJs,
                   std::optional<std::chrono::microseconds> time = std::nullopt);

  // Leaves the builder empty, ready for another profile.
  Profile Finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickscope
