#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_map.h"
#include "import/origin.h"

// The messages and strings of a pprof file, for the parts of its importer. Everything here throws
// protozero::exception for bytes that are no message.

namespace tickscope::internal::pprof {

// Calls `visit(field, number, bytes)` for each varint and each length-delimited field.
template <typename Visit>
void ForEachField(std::string_view message, const Visit& visit) {
  for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
    const uint32_t field = reader.tag();
    if (reader.wire_type() == protozero::pbf_wire_type::varint) {
      visit(field, reader.get_uint64(), std::string_view());
    } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
      const protozero::data_view bytes = reader.get_view();
      visit(field, uint64_t{0}, std::string_view(bytes.data(), bytes.size()));
    } else {
      reader.skip();
    }
  }
}

// The numeric fields of a message, indexed by field number, with 0 for an absent one. No field
// above 5 is needed.
std::array<uint64_t, 6> NumbersOf(std::string_view message);

// Replaces `numbers` with those of a repeated field, which may be packed or come one at a time.
void ReadRepeated(std::string_view message, uint32_t field, std::vector<uint64_t>& numbers);

class File {
 public:
  // Both arguments must outlive the file.
  File(std::string_view bytes, const Origin& origin);

  std::string_view bytes() const { return bytes_; }
  const Origin& origin() const { return origin_; }

  // Calls `visit` with each of the profile's messages in `field`, which errors will call a `what`.
  // Messages come in any order, so each kind is read in a pass of its own.
  template <typename Visit>
  void Pass(uint32_t wanted, std::string_view what, const Visit& visit) {
    what_ = what;
    ForEachField(bytes_, [&](uint32_t field, uint64_t /*number*/, std::string_view message) {
      if (message.data() == nullptr) return;
      offset_ = message.data() - bytes_.data();
      if (field == wanted) visit(message);
    });
    what_ = "header";
  }

  // The message that is being read, as a place for Origin, and where it starts.
  std::string Here() const { return fmt::format("the {} at byte {}", what_, offset_); }
  size_t offset() const { return offset_; }

  // A few bytes can refer to a long name or a long chain of inlined calls, over and over. Each use
  // is charged to a budget, which keeps time and memory in proportion to the file.
  void Spend(uint64_t cost);

  // Must come before StringAt().
  void ReadStrings();
  std::string_view StringAt(uint64_t index);

  template <typename Row>
  const Row& RowWithId(const HashMap<uint64_t, Row>& rows, uint64_t id,
                       std::string_view what) const {
    const auto found = rows.find(id);
    if (found == rows.end())
      origin_.Refuse(Here(), fmt::format("it refers to {} {}, which the file lacks", what, id));
    return found->second;
  }

  template <typename Row>
  void AddRow(HashMap<uint64_t, Row>& rows, uint64_t id, Row row) const {
    if (!rows.try_emplace(id, std::move(row)).second)
      origin_.Refuse(Here(), fmt::format("its id {} is used twice", id));
  }

 private:
  std::string_view bytes_;
  const Origin& origin_;
  uint64_t budget_;
  std::string_view what_;
  size_t offset_ = 0;
  std::vector<std::string_view> strings_;
};

}  // namespace tickscope::internal::pprof
