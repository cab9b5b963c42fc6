#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// The two tables of a V8 code-source-info record. Each is read up to its first damaged entry.
class PositionTable {
 public:
  struct Position {
    int32_t script_offset = -1;  // Negative if V8 did not know it.
    int32_t inlining_id = -1;    // The inlined call that it lies in; negative for none.
    bool is_doubtful = false;
  };
  struct Inlining {
    int32_t function = -1;  // Index into the record's functions; negative for the code's own.
    Position call;
  };

  PositionTable(std::string_view positions, std::string_view inlinings);

  bool empty() const { return entries_.empty(); }

  // Where Maglev compiles a loop's first turn apart, V8 14 gives the code of the loop's body the
  // position of its head. Marks such positions as doubtful.
  void DoubtPeeledLoops();

  // That of the last entry at or before `code_offset`.
  std::optional<Position> At(uint64_t code_offset) const;

  // Null if there is no such call.
  const Inlining* FindInlining(int64_t id) const {
    return static_cast<uint64_t>(id) < inlinings_.size() ? &inlinings_[id] : nullptr;
  }

  // The known script offsets within all inlined calls of one of the record's functions.
  std::vector<int32_t> OffsetsInInlined(int32_t function) const;

 private:
  struct Entry {
    int32_t code_offset;
    Position position;
  };
  std::vector<Entry> entries_;
  std::vector<Inlining> inlinings_;
};

}  // namespace tickscope::internal
