#include "record/attach/node_process.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "os/process/proc_files.h"
#include "record/engines/command_lines/node_command_line.h"

namespace tickscope::internal {

void RequireProcess(int64_t process_id) {
  if (process_id == OwnProcessId() || !LivingParentOf(process_id))
    throw Error("process {}: there is no such process; `pgrep -a node` lists Node's", process_id);
  if (const auto owner = ProcessOfThread(process_id); owner && *owner != process_id)
    throw Error("process {}: that is a thread; give its process, {}", process_id, *owner);
}

bool RunsV8(int64_t process_id) {
  const std::vector<MemoryRegion> regions = MemoryRegionsOf(process_id);
  return regions.empty() || AnyOf(regions, [](const MemoryRegion& region) {
           const std::string_view name = BaseName(region.path);
           return region.is_executable && (name.starts_with("node") || name.starts_with("libnode"));
         });
}

bool HasStartedV8(int64_t process_id) {
  return ProcThread::AllOf(process_id).size() > 1 && RunsV8(process_id);
}

RecordedProcess DescribeNodeProcess(int64_t process_id) {
  const std::vector<std::string> words = CommandLineOf(process_id);
  // Setting process.title replaces the command line, and the title is then the best name there is.
  const std::string script = words.size() == 1 ? words.front() : ReadNodeCommandLine(words).script;
  return {.process_id = process_id, .engine = "node", .script = script};
}

}  // namespace tickscope::internal
