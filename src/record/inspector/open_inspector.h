#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "os/process/guardian.h"
#include "record/inspector/port_closing.h"

namespace tickscope::internal {

// A connection to a Node process's inspector. If the inspector was closed, this opens it, and the
// destructor closes it again. A guardian process closes it if that fails or never happens.
class OpenInspector {
 public:
  using Say = std::function<void(std::string_view)>;

  // Tells the user what it will do to the process, and then does it. With `frees_port`, it moves
  // the inspector to a port that the system chooses, because other processes will want the usual
  // one. Throws Error.
  OpenInspector(int64_t process_id, bool frees_port, Say say);
  OpenInspector(const OpenInspector&) = delete;
  OpenInspector& operator=(const OpenInspector&) = delete;
  ~OpenInspector();

  InspectorConnection& connection() { return inspector_->connection; }

 private:
  void OpenBySignal(std::optional<uint16_t> next_port);
  void ReopenOnChosenPort();
  [[noreturn]] void FailToOpen() const;
  bool ClosePort();

  int64_t process_id_;
  Say say_;
  PortCloser closer_;
  std::optional<FoundInspector> inspector_;
  std::optional<Guardian> guardian_;  // Only while a port of our opening may be open.
};

}  // namespace tickscope::internal
