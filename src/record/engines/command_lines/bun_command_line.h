#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/io/files.h"
#include "record/engines/command_lines/engine_help.h"

namespace tickscope::internal {

struct BunCommandLine {
  enum class Job : uint8_t {
    kScript,  // It runs JavaScript in its own process.
    kTests,
    kOther,  // It is one of Bun's tools, or only starts a package's script or another program.
  };
  Job job = Job::kOther;
  std::string target;  // The script, tool or program, as the command line names it.
};

// Works out what Bun will do. The same word may name a tool, a script in package.json, a file or an
// installed program, so this looks at the disk as Bun does. `arguments` starts with the program.
BunCommandLine ReadBunCommandLine(const std::vector<std::string>& arguments, const EngineHelp& help,
                                  const Files& files);

}  // namespace tickscope::internal
