#include "source/position_table.h"

#include <algorithm>
#include <charconv>

namespace tickscope::internal {
namespace {

// Consumes `tag` and the number after it, and returns false if the tag is missing or the number
// overflows. A tag without a number leaves `value` unchanged.
bool TakeTagged(std::string_view& text, char tag, int32_t& value) {
  if (!text.starts_with(tag)) return false;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), value);
  text.remove_prefix(end - text.data());
  return error != std::errc::result_out_of_range;
}

bool TakePosition(std::string_view& text, PositionTable::Position& position) {
  return TakeTagged(text, 'O', position.script_offset) &&
         (!text.starts_with('I') || TakeTagged(text, 'I', position.inlining_id));
}

}  // namespace

PositionTable::PositionTable(std::string_view positions, std::string_view inlinings) {
  entries_.reserve(positions.size() / 8);
  for (Entry entry{};
       TakeTagged(positions, 'C', entry.code_offset) && TakePosition(positions, entry.position);
       entry = {}) {
    entries_.push_back(entry);
  }
  const auto is_before = [](const Entry& a, const Entry& b) {
    return a.code_offset < b.code_offset;
  };
  if (!std::is_sorted(entries_.begin(), entries_.end(), is_before))
    std::stable_sort(entries_.begin(), entries_.end(), is_before);
  for (Inlining inlining;
       TakeTagged(inlinings, 'F', inlining.function) && TakePosition(inlinings, inlining.call);
       inlining = {}) {
    inlinings_.push_back(inlining);
  }
}

// A peeled loop shows as a step back in the source, to a position that many entries in a row then
// repeat. An ordinary jump back to a loop's head has only two such entries.
void PositionTable::DoubtPeeledLoops() {
  constexpr size_t kFewestRepeats = 8;
  const auto place_of = [&](size_t i) {
    return std::pair(entries_[i].position.inlining_id, entries_[i].position.script_offset);
  };
  for (size_t head = 1, end = 0; head < entries_.size(); head = end) {
    end = head + 1;
    while (end < entries_.size() && place_of(end) == place_of(head)) ++end;
    if (end - head < kFewestRepeats || place_of(head - 1) <= place_of(head)) continue;
    for (size_t i = head; i < end; ++i) entries_[i].position.is_doubtful = true;
  }
}

std::optional<PositionTable::Position> PositionTable::At(uint64_t code_offset) const {
  const auto after = std::upper_bound(
      entries_.begin(), entries_.end(), std::min<uint64_t>(code_offset, INT32_MAX),
      [](int64_t wanted, const Entry& entry) { return wanted < entry.code_offset; });
  if (after == entries_.begin()) return std::nullopt;
  return after[-1].position;
}

std::vector<int32_t> PositionTable::OffsetsInInlined(int32_t function) const {
  std::vector<int32_t> offsets;
  const auto add = [&](Position position) {
    const Inlining* inlining = FindInlining(position.inlining_id);
    if (inlining != nullptr && inlining->function == function && position.script_offset >= 0)
      offsets.push_back(position.script_offset);
  };
  for (const Entry& entry : entries_) add(entry.position);
  for (const Inlining& inlining : inlinings_) add(inlining.call);
  return offsets;
}

}  // namespace tickscope::internal
