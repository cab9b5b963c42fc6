#pragma once

#include <optional>

#include "analysis/bytecode/bytecode_report.h"
#include "base/io/sink.h"
#include "present/tables/style.h"
#include "source/source_reader.h"

namespace tickscope::internal {

// `limit` bounds the blocks and the opcodes; 0 means all, with whole listings. Without one, blocks
// under 1% are left out, and long listings skip what was never sampled.
void WriteBytecodeText(const View& view, SourceReader& sources, const BytecodeReport& report,
                       std::optional<size_t> limit, const TextStyle& style, Sink& out);
void WriteBytecodeJson(const View& view, const BytecodeReport& report, size_t limit, Sink& out);

}  // namespace tickscope::internal
