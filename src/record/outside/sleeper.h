#pragma once

#include <optional>
#include <string>

#include "os/inspect/live_process.h"

namespace tickscope::internal {

// Copies the stack of a thread that sleeps in the kernel into `buffer`, without waking it. Nothing
// if the thread has moved on meanwhile.
inline std::optional<ThreadSnapshot> CopySleeper(const WaitReader& reader, const ThreadWait& wait,
                                                 const ProcessImage& process, std::string& buffer) {
  ThreadSnapshot snapshot{.has_all_registers = false};
  snapshot.registers[kRsp] = wait.stack_pointer;
  snapshot.registers[kRip] = wait.instruction;
  snapshot.stack = {buffer.data(), process.Read(wait.stack_pointer, buffer.data(), buffer.size())};
  if (reader.Read() != wait) return std::nullopt;
  return snapshot;
}

}  // namespace tickscope::internal
