#pragma once

#include <string>
#include <vector>

#include "analysis/bytecode/bytecode_report.h"

namespace tickscope::internal {

inline constexpr uint64_t kFewestBytecodeSamples = 10;

// A sentence or two for each figure that the engines could not give, or gave only roughly.
std::vector<std::string> BytecodeCaveats(const View& view, const BytecodeReport& report);

}  // namespace tickscope::internal
