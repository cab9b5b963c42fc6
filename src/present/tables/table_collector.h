#pragma once

#include <optional>
#include <string>
#include <vector>

#include "present/tables/result_writer.h"

namespace tickscope::internal {

// The base of the writers for people. It turns each value into text, and hands over a table once it
// is complete, since nothing can be laid out before that.
class TableCollector : public ResultWriter {
 public:
  using ResultWriter::ResultWriter;

  ResultWriter& Cell(std::string_view title, const Value& value, Ink ink) final;

 protected:
  struct ShownCell {
    std::string text;  // Printable.
    Ink ink = Ink::kPlain;
    bool is_code = false;  // It is the name of a function or a file.
    std::string file;      // The place in the source that it stands for, if any.
    uint32_t line = 0;
  };

  // A row may have fewer cells than there are columns.
  struct ShownTable {
    std::vector<std::string> titles;
    std::vector<cell::Layout> layouts;
    std::vector<std::vector<ShownCell>> rows;
  };

  // `table` has no rows if none had a cell.
  virtual void WriteTable(const TableOptions& options, ShownTable table,
                          const std::string& footer) = 0;

 private:
  void BeginTable(const TableOptions& table) final { hides_zeros_ = table.hides_zeros; }
  void BeginRow() final { next_column_ = 0; }
  void EndTable(const TableOptions& options, const std::string& footer) final;

  ShownTable table_;
  std::vector<std::optional<cell::Layout>> layouts_;
  size_t next_column_ = 0;
  bool hides_zeros_ = false;
};

}  // namespace tickscope::internal
