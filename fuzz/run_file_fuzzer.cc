#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "run_folder/cpu_file.h"
#include "run_folder/loop_file.h"
#include "run_folder/requests_file.h"
#include "run_folder/run_file.h"

namespace internal = tickscope::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  internal::ParseRecordedName(text);
  try {
    internal::Notes notes;
    internal::ParseRunFile(text, "fuzz", notes);
    internal::ParseCpuFile(text, "fuzz", notes);
    internal::ParseLoopFile(text, "fuzz", notes);
    internal::ProfileBuilder builder;
    internal::ParseRequestsFile(text, "fuzz", builder, notes);
  } catch (const internal::Error&) {
    // A refusal is a right answer.
  }
  return 0;
}
