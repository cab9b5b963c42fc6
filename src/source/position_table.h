#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// Maps offsets in compiled code to offsets in its script. It parses the two tables of a V8
// code-source-info record: the positions, and the calls that were inlined into the code. Each table
// is read up to its first damaged entry.
class PositionTable {
 public:
  struct Position {
    int32_t script_offset = -1;  // Negative if V8 did not know it.
    int32_t inlining_id = -1;    // The inlined call that it lies in; negative for none.
    bool is_doubtful = false;    // See DoubtPeeledLoops().
  };
  struct Inlining {
    int32_t function = -1;  // Index into the record's functions; negative for the code's own.
    Position call;          // Where the call is, in its caller.
  };

  struct Entry {
    int32_t code_offset;
    Position position;
  };

  PositionTable() = default;
  PositionTable(std::string_view positions, std::string_view inlinings);

  // For tables that were read from V8's memory. `entries` are in order of code offset.
  PositionTable(std::vector<Entry> entries, std::vector<Inlining> inlinings)
      : entries_(std::move(entries)), inlinings_(std::move(inlinings)) {}

  bool empty() const { return entries_.empty(); }

  // Marks the positions that loop peeling may have made wrong. When Maglev peels a loop (compiles
  // its first iteration separately), V8 14 gives the code of the loop's body the position of its
  // head.
  void DoubtPeeledLoops();

  // The position of the last entry at or before `code_offset`; nothing before the first entry.
  std::optional<Position> At(uint64_t code_offset) const;

  // Null if there is no such call.
  const Inlining* FindInlining(int64_t id) const {
    return static_cast<uint64_t>(id) < inlinings_.size() ? &inlinings_[id] : nullptr;
  }

  // The known script offsets inside every inlined copy of `function`, which is an index into the
  // record's functions.
  std::vector<int32_t> OffsetsInInlined(int32_t function) const;

 private:
  std::vector<Entry> entries_;
  std::vector<Inlining> inlinings_;
};

}  // namespace tickscope::internal
