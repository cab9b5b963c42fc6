#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "base/io/sink.h"
#include "import/v8/compression/address_bases.h"
#include "import/v8/scan/record.h"

namespace tickscope::internal {

// Writes the plain records of a V8 1.2 to 3.0 log as --compress-log would have.
class LogCompressor {
 public:
  explicit LogCompressor(Sink& out);

  void Write(const Record& record);

  // Writes the record held back in case it repeats.
  void Flush();

 private:
  std::string Encode(const Record& record, std::string_view alias);
  std::string WithBackReference(const std::string& line) const;

  Sink& out_;
  AddressBases bases_;
  std::deque<std::string> history_;
  std::string held_;
  size_t held_count_ = 0;
};

}  // namespace tickscope::internal
