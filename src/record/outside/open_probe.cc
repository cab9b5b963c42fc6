#include "record/outside/open_probe.h"

#include "os/inspect/live_process.h"

namespace tickscope::internal {

std::unique_ptr<ProcessProbe> OpenProbe(int64_t process_id, BinaryCache& binaries,
                                        std::string_view other_remedy) {
  try {
    if (const std::string cause = WhyMemoryIsClosed(process_id); !cause.empty()) throw Error(cause);
    return std::make_unique<ProcessProbe>(OpenProcessImage(process_id), binaries);
  } catch (const Error& error) {
    throw Error("process {}: {}{}", process_id, error.what(), other_remedy);
  }
}

}  // namespace tickscope::internal
