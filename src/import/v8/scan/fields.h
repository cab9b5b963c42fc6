#pragma once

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

  int64_t Integer() { return Checked(ParseInteger(Text())); }
  uint64_t Hex() { return Checked(ParseHex(Text())); }

  // "0x" and hex digits. Hand-written logs give a null address as "0".
  uint64_t Address() {
    const std::string_view field = Text();
    return field == "0" ? 0 : Checked(field.starts_with("0x") ? ParseHex(field) : std::nullopt);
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
  template <typename Number>
  Number Checked(std::optional<Number> value) {
    ok_ &= value.has_value();
    return value.value_or(0);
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
