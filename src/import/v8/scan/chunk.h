#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <vector>

#include "base/io/input.h"
#include "import/v8/scan/record.h"
#include "import/v8/scan/tick_parser.h"

// A log is read in chunks of whole records, which can be scanned independently on several threads.

namespace tickscope::internal {

// A growable text buffer with kTextPadding readable bytes after its end, for vector loads.
class PaddedText {
 public:
  std::string_view view() const { return {data_.get(), size_}; }
  void Truncate(size_t size) { size_ = size; }
  void Assign(std::string_view text);
  void Erase(size_t from, size_t count);

  // Turns CRLF into LF within `part` of this text, and returns the shorter part.
  std::string_view DropReturns(std::string_view part);

  // Reads until the text has `size` bytes. Returns false if the input ended first.
  bool FillFrom(Input& input, size_t size);

 private:
  void Reserve(size_t size);
  void Pad();

  std::unique_ptr<char, decltype(&std::free)> data_{nullptr, &std::free};
  size_t size_ = 0;
  size_t capacity_ = 0;
};

// Whole records from a log, and what the scanner made of them.
struct Chunk {
  size_t slot = 0;  // Tells apart the few chunks that exist at a time. See ScanHelpers.
  PaddedText text;
  bool ends_in_overlong_line = false;  // That line is not in `text`, and nothing follows.

  std::vector<Record> records;
  std::vector<Tick> ticks;  // One for each record of kind kTick.
  std::vector<uint64_t> addresses;
  uint64_t line_count = 0;
};

// Cuts an input into chunks at the ends of records.
class ChunkReader {
 public:
  // Without `keeps_scripts`, the text of a script that fills a chunk may lose its middle.
  ChunkReader(Input& input, size_t chunk_bytes, bool keeps_scripts = true)
      : input_(input), chunk_bytes_(chunk_bytes), keeps_scripts_(keeps_scripts) {}

  // Replaces the chunk's text with the next part of the input. A chunk is longer than `chunk_bytes`
  // only by what is needed to hold whole records.
  void Next(Chunk& chunk);
  bool at_end() const { return at_end_; }

 private:
  Input& input_;
  size_t chunk_bytes_;
  bool keeps_scripts_;
  std::string left_over_;
  bool at_end_ = false;
};

// Finds and classifies the chunk's records and decodes its ticks. Needs nothing from other chunks.
void Scan(Chunk& chunk);

}  // namespace tickscope::internal
