#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tickscope/profile.h"

// Reads profiles from files, from folders, or from chunks of bytes.

namespace tickscope {

struct LoadOptions {
  bool strict = false;        // Throw at the first damaged record instead of warning.
  bool read_binaries = true;  // Name native frames from the binaries that a log lists.
  std::string symbol_map{};   // A perf map or MSVC map to take native names from instead.
  unsigned jobs = 1;          // Threads that read files. The result is the same for any number.
};

// Reads a file or a folder, in any format and compression that the command line reads. Throws
// Error.
Profile LoadProfile(const std::string& path, const LoadOptions& options = {});

// Reads several files or folders, whose contents become the threads of one profile.
Profile LoadProfiles(const std::vector<std::string>& paths, const LoadOptions& options = {});

// Reads one input from chunks that may be cut anywhere, on a thread of its own. A V8 log is never
// held whole. Destroying a loader before Finish() abandons the input.
class ProfileLoader {
 public:
  // `name` stands for the file in messages.
  explicit ProfileLoader(std::string name, const LoadOptions& options = {});
  ProfileLoader(ProfileLoader&&) noexcept;
  ProfileLoader& operator=(ProfileLoader&&) noexcept;
  ~ProfileLoader();

  // Keeps no reference to `chunk`. Throws Error if the input so far is known to be unusable.
  void Feed(std::string_view chunk);

  // Ends the input. Throws Error if it is unusable, and so does any later call.
  Profile Finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickscope
