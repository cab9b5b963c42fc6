#pragma once

#include <vector>

#include "base/io/sink.h"
#include "present/tables/cell.h"
#include "present/tables/style.h"

namespace tickscope::internal {

// Rows of printable text. A row may have fewer cells than there are columns.
struct TextTable {
  std::vector<cell::Layout> columns;
  std::vector<std::vector<Phrase>> rows;
};

// Writes the table with its columns aligned. If it is wider than the style allows, names and paths
// are clipped.
void WriteTextTable(const TextTable& table, const TextStyle& style, size_t indent, Sink& out);

}  // namespace tickscope::internal
