#pragma once

#include "analysis/bytecode/listings.h"
#include "base/text/json_writer.h"
#include "present/page/columns.h"
#include "present/page/page_ids.h"
#include "source/source_reader.h"

namespace tickscope::internal {

// Writes a value of the type Bytecode in viewer/data/types.js, and adds columns that give each
// sample's block, instruction, opcode and tier. Writes null if no bytecode was recorded. Operands
// can be left out because they may quote the source.
void WritePageBytecode(const View& view, SourceReader& sources, const ListingsByHash& listings,
                       bool with_operands, PageIds& ids, PageColumns& columns, JsonWriter& json);

}  // namespace tickscope::internal
