#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text/strings.h"
#include "model/ids.h"

namespace tickscope::internal {

// Reads a record's fields from the left. A missing or malformed field gives zero and makes ok()
// false, so a caller reads all that it needs and checks once.
class Fields {
 public:
  explicit Fields(std::string_view text) : rest_(text) {}

  std::string_view Text() {
    ok_ &= has_more_;
    const size_t size = rest_.size();
    const std::string_view field = TakeUntil(rest_, ',');
    has_more_ = field.size() < size;
    return field;
  }

  int64_t Integer() { return Number<int64_t, 10>(); }

  uint64_t Hex() {
    ConsumePrefix(rest_, "0x");
    return Number<uint64_t, 16>();
  }

  // "0x" and hex digits. Hand-written logs give a null address as "0".
  uint64_t Address() {
    if (NextIsAddress()) return Hex();
    ok_ = Text() == "0" && ok_;
    return 0;
  }

  Micros Time() {
    constexpr Micros kLimit = Micros{1} << 52;  // Leaves room to add and subtract times.
    const Micros time = Integer();
    ok_ &= time > -kLimit && time < kLimit;
    return ok_ ? time : 0;
  }

  bool NextIsAddress() const { return rest_.starts_with("0x"); }
  bool NextIsInteger() const { return has_more_ && ParseInteger(rest_.substr(0, rest_.find(','))); }
  bool has_more() const { return has_more_; }
  std::string_view rest() const { return rest_; }
  bool ok() const { return ok_; }

 private:
  // The number's end is the field's end, which saves a search for the comma in millions of fields.
  template <typename Value, int kBase>
  Value Number() {
    Value value = 0;
    const char* last = rest_.data() + rest_.size();
    const auto [end, error] = std::from_chars(rest_.data(), last, value, kBase);
    if (error != std::errc() || (end != last && *end != ',')) {
      Text();
      ok_ = false;
      return 0;
    }
    has_more_ = end != last;
    rest_.remove_prefix(end - rest_.data() + (has_more_ ? 1 : 0));
    return value;
  }

  std::string_view rest_;
  bool has_more_ = true;
  bool ok_ = true;
};

// `text` without the quotes that V8 up to 6.3 puts around strings.
constexpr std::string_view Unquote(std::string_view text) {
  return text.size() >= 2 && text.starts_with('"') && text.ends_with('"')
             ? text.substr(1, text.size() - 2)
             : text;
}

}  // namespace tickscope::internal
