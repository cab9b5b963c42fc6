#pragma once

#include <string>
#include <vector>

#include "analysis/bytecode/bytecode_report.h"

namespace tickscope::internal {

// With fewer samples than this, the text of a bytecode report has no tables.
inline constexpr uint64_t kFewestBytecodeSamples = 10;

// The caveats below a bytecode report: a sentence or two for each figure that the engines could not
// give, or gave only roughly.
std::vector<std::string> BytecodeCaveats(const View& view, const BytecodeReport& report);

}  // namespace tickscope::internal
