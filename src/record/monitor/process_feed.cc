#include "record/monitor/process_feed.h"

#include <array>

#include "base/text/strings.h"
#include "os/files/real_files.h"
#include "os/process/proc_files.h"

namespace tickscope::internal {

ProcessFeed::ProcessFeed(const std::string& folder)
    : run_file_(RealFiles().Open(RunFilePath(folder))) {}

std::vector<RecordedProcess> ProcessFeed::TakeNew() {
  std::array<char, 4096> buffer;
  try {
    while (const size_t count = run_file_->Read(buffer.data(), buffer.size()))
      unparsed_.append(buffer.data(), count);
  } catch (const Error&) {
    // The next look tries again.
  }
  std::vector<RecordedProcess> processes;
  std::string_view rest = unparsed_;
  while (Contains(rest, "\n")) {
    const std::optional<JsonDocument> line = ParseJsonLine(TakeUntil(rest, '\n'));
    const auto process = line ? ReadProcessLine(line->root()) : std::nullopt;
    // A process in a container lists its id in that container. Out here, the same id may belong to
    // an unrelated process.
    if (process && IsLivingDescendant(process->process_id)) processes.push_back(*process);
  }
  unparsed_.erase(0, unparsed_.size() - rest.size());
  return processes;
}

}  // namespace tickscope::internal
