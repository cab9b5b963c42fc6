#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "os/net/proc_sockets.h"
#include "record/inspector/connection.h"

namespace tickscope::internal {

struct FoundInspector {
  TcpSocket listener;
  InspectorConnection connection;
};

// Finds a Node process's inspector among the ports that the process owns.
//
// The only sure test is an HTTP request, which the program's own servers should never get. The
// inspector has a thread and an event loop to itself, so ports that the main thread serves are left
// alone. A worker's server looks like the inspector from outside, and is asked at most once.
class PortSearch {
 public:
  enum class Age { kOld, kNew };  // Whether a port was already open when this object was made.

  explicit PortSearch(int64_t process_id);

  // The listeners that could be the inspector's and have not been ruled out.
  std::vector<TcpSocket> Candidates(Age age) const;

  // Nothing if the listener is not an inspector, or does not accept the connection.
  std::optional<FoundInspector> Connect(const TcpSocket& listener);

  // Connects to the first candidate that is an inspector.
  std::optional<FoundInspector> ConnectToAny(Age age);

  // A new candidate that was asked, and did not answer as an inspector does.
  std::optional<TcpSocket> NewPortThatRefused() const;

 private:
  bool IsRuledOut(const TcpSocket& listener) const;

  int64_t process_id_;
  OpenDescriptors at_start_;
  std::vector<TcpSocket> ruled_out_;
};

// Whether the process still has this listener.
bool IsStillOpen(int64_t process_id, const TcpSocket& listener);

}  // namespace tickscope::internal
