#include "import/v8/scan/tick_parser.h"

#include <algorithm>

#include "base/limits.h"
#include "base/lists.h"
#include "import/v8/scan/fields.h"
#include "import/v8/scan/framing.h"

namespace tickscope::internal {
namespace {

constexpr size_t kLongestFrameBytes = 19;

// The layouts that log the stack pointer differ in how many fields follow it. The state is the
// last plain number before the frames.
size_t CountFieldsAfterSp(Fields fields) {
  size_t count = 0;
  for (size_t i = 1; i <= 4 && fields.has_more(); ++i) {
    const std::string_view field = fields.Text();
    if (ParseInteger(field) && !field.starts_with('-')) count = i;
  }
  return count;
}

bool ParseTimeAndTop(Fields& fields, Tick& tick) {
  tick.time = fields.Time();
  const int64_t external = fields.Integer();
  tick.external = external == 1;
  tick.top = fields.Address();
  return external == 0 || external == 1;
}

bool ParseLayoutWithSp(Fields& fields, Tick& tick) {
  fields.Address();
  switch (CountFieldsAfterSp(fields)) {
    case 1:
      tick.layout = TickLayout::kState;
      return true;
    case 2:
      tick.layout = TickLayout::kFunction;
      tick.top = fields.Address();
      return true;
    case 3: {
      const Micros flag_or_time = fields.Time();
      tick.top = fields.Address();
      const bool is_time = flag_or_time > 1;
      tick.layout = is_time ? TickLayout::kTimedWithSp : TickLayout::kExternal;
      tick.time = is_time ? flag_or_time : 0;
      tick.external = is_time ? tick.top != 0 : flag_or_time == 1;
      return true;
    }
    case 4:
      tick.layout = TickLayout::kTimedWithSp;
      return ParseTimeAndTop(fields, tick);
    default:
      return false;
  }
}

bool ParseTickHeader(Fields& fields, Tick& tick) {
  tick.pc = fields.Address();
  if (!(fields.NextIsAddress() ? ParseLayoutWithSp(fields, tick) : ParseTimeAndTop(fields, tick)))
    return false;
  const int64_t state = fields.Integer();
  tick.state = static_cast<uint8_t>(state);
  return fields.ok() && state >= 0 && state <= UINT8_MAX;
}

// The slow path, for what ParseUsualFrames() rejects: the word "overflow", upper-case digits,
// relative addresses, and a last field that was cut in half.
bool ParseAnyFrames(Fields fields, bool may_be_cut, Tick& tick, std::vector<uint64_t>& addresses) {
  const size_t first = addresses.size();
  uint64_t previous = tick.pc;
  while (fields.has_more() && addresses.size() - first <= kMaxStackDepth) {
    const std::string_view field = fields.Text();
    if (field == "overflow") {
      tick.overflow = true;
      continue;
    }
    const bool relative = field.starts_with('+') || field.starts_with('-');
    const auto value = relative                  ? ParseHex(field.substr(1))
                       : field.starts_with("0x") ? ParseHex(field)
                                                 : std::nullopt;
    if (value) {
      previous = !relative ? *value : field[0] == '+' ? previous + *value : previous - *value;
    } else if (may_be_cut && !fields.has_more()) {
      tick.ends_in_fragment = true;
      previous = 0;
    } else {
      addresses.resize(first);
      return false;
    }
    addresses.push_back(previous);
  }
  std::reverse(addresses.begin() + first, addresses.end());
  tick.new_frames = addresses.size() - first;
  return true;
}

}  // namespace

std::optional<Tick> TickParser::Parse(std::string_view line, std::vector<uint64_t>& addresses) {
  Fields fields(line.substr(std::string_view("tick,").size()));
  Tick tick;
  if (!ParseTickHeader(fields, tick)) return std::nullopt;
  const std::string_view frames =
      line.substr(line.size() - (fields.has_more() ? fields.rest().size() + 1 : 0));
  if (frames.size() < kMaxStackDepth * kLongestFrameBytes &&
      ParseUsualFrames(frames, tick, addresses))
    return tick;
  if (!ParseAnyFrames(fields, line.size() == kCutRecordBytes, tick, addresses)) return std::nullopt;
  previous_frames_ = {};
  previous_suffixes_.clear();
  return tick;
}

bool TickParser::ParseUsualFrames(std::string_view frames, Tick& tick,
                                  std::vector<uint64_t>& addresses) {
  // A tick without callers, as in GC, leaves the last stack in place for the next comparison.
  if (frames.empty()) return true;
  const char* end = frames.data() + frames.size();
  const size_t same_bytes =
      loops_.common_suffix(end, previous_frames_.data() + previous_frames_.size(),
                           std::min(frames.size(), previous_frames_.size()));
  const size_t shared = CountAtOrBelow(previous_suffixes_, same_bytes);
  const std::string_view fresh =
      frames.substr(0, frames.size() - (shared == 0 ? 0 : previous_suffixes_[shared - 1]));

  if (const size_t room = RoomForAddresses(fresh.size()); values_.size() < room) {
    values_.resize(room);
    offsets_.resize(room);
  }
  const auto decoded = loops_.decode_addresses(fresh, values_.data(), offsets_.data());
  if (!decoded) return false;
  const size_t count = *decoded;

  previous_frames_ = frames;
  previous_suffixes_.resize(shared + count);
  for (size_t i = 0; i < count; ++i)
    previous_suffixes_[shared + i] = frames.size() - offsets_[count - 1 - i];
  addresses.insert(addresses.end(), values_.rend() - count, values_.rend());
  tick.shared_frames = shared;
  tick.new_frames = count;
  return true;
}

}  // namespace tickscope::internal
