#pragma once

#include "analysis/bytecode/listings.h"
#include "base/text/json_writer.h"
#include "present/page/columns.h"
#include "present/page/page_ids.h"
#include "source/source_reader.h"

namespace tickscope::internal {

// Writes the type Bytecode of viewer/data/types.js and adds each sample's place in it, or writes
// null if no bytecode was recorded. Operands may quote the source, so they are optional.
void WritePageBytecode(const View& view, SourceReader& sources, const ListingsByHash& listings,
                       bool with_operands, PageIds& ids, PageColumns& columns, JsonWriter& json);

}  // namespace tickscope::internal
