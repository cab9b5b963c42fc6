#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tickscope/error.h"

// Reads the raw records of a V8 log, for uses that a profile does not serve.

namespace tickscope {

// One record of a V8 log. Its views last until the callback returns.
struct LogRecord {
  std::uint64_t line = 0;             // Where it starts, from 1.
  std::string_view name{};            // "tick", "code-creation", or a name of your own.
  std::vector<std::string> fields{};  // After the name, with quotes and escapes undone.
  std::string_view text{};            // The whole record as logged.
};

using LogRecordCallback = std::function<void(const LogRecord&)>;

// Calls `on_record` for each record in order, on the calling thread, in constant memory. The log
// may be compressed. Returns how many lines were skipped because they are damaged or cut short.
// Throws Error if the file cannot be read. An exception from the callback ends the reading, and is
// passed on.
std::uint64_t ReadLogFile(const std::string& path, const LogRecordCallback& on_record);

// The same for a log in memory.
std::uint64_t ReadLogBytes(std::string_view bytes, const LogRecordCallback& on_record);

}  // namespace tickscope
