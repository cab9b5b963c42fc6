#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/io/sink.h"
#include "present/tables/style.h"

namespace tickscope::internal {

// Aligned columns that fit the style's width. Cells take raw text and are made printable here.
class TextTable {
 public:
  enum class Layout : uint8_t {
    kNumber,  // Right-aligned, never clipped.
    kFixed,   // Left-aligned, never clipped.
    kName,    // Loses its end if room is short.
    kPath,    // Loses its start.
  };
  struct Cell {
    Cell(std::string cell_text, Ink cell_ink = Ink::kPlain);  // NOLINT(google-explicit-constructor)
    Cell(const char* cell_text, Ink cell_ink = Ink::kPlain);  // NOLINT(google-explicit-constructor)
    std::string text;
    Ink ink;
  };

  explicit TextTable(std::vector<Layout> columns) : columns_(std::move(columns)) {}

  // A row may have fewer cells than there are columns.
  void Add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  void AddHeader(const std::vector<std::string>& titles);

  void Write(const TextStyle& style, Sink& out, size_t indent = 0) const;

 private:
  std::vector<size_t> FitColumns(size_t room) const;

  std::vector<Layout> columns_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace tickscope::internal
