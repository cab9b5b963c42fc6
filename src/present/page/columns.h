#pragma once

#include <cstdint>
#include <map>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <string>
#include <string_view>

namespace tickscope::internal {

// A column of integers for the page, stored as zigzag varints. viewer/data/blocks.js decodes them.
class PageColumn {
 public:
  void Add(int64_t value) {
    protozero::add_varint_to_buffer(&bytes_, protozero::encode_zigzag64(value));
    ++size_;
  }

  // Stores the difference from the previous value, which is shorter if the column changes slowly.
  void AddDelta(int64_t value) {
    Add(static_cast<int64_t>(static_cast<uint64_t>(value) - static_cast<uint64_t>(previous_)));
    previous_ = value;
  }

  int64_t size() const { return size_; }
  std::string_view bytes() const { return bytes_; }

 private:
  std::string bytes_;
  int64_t size_ = 0;
  int64_t previous_ = 0;
};

// The keys are the names that viewer/data/profile.js reads.
using PageColumns = std::map<std::string_view, PageColumn>;

}  // namespace tickscope::internal
