#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <string_view>

#include "base/io/sink.h"

namespace tickscope::internal {

// Writes `text` as a JSON string, as JSON.stringify would. Invalid UTF-8 becomes U+FFFD, and the
// C1 controls, which some terminals obey, are escaped too.
void WriteJsonString(std::string_view text, Sink& out);

// Streams one JSON value. Inside an object, call Key() before each value:
//   json.BeginObject().Key("ticks").Value(12).EndObject();
class JsonWriter {
 public:
  enum class Layout { kCompact, kIndented };  // kIndented is JSON.stringify's with two spaces.

  explicit JsonWriter(Sink& out, Layout layout = Layout::kCompact) : out_(out), layout_(layout) {}

  JsonWriter& BeginObject() { return Open('{'); }
  JsonWriter& EndObject() { return Close('}'); }
  JsonWriter& BeginArray() { return Open('['); }
  JsonWriter& EndArray() { return Close(']'); }
  JsonWriter& Key(std::string_view key);

  JsonWriter& Null() { return Raw("null"); }
  JsonWriter& Value(std::string_view text);
  JsonWriter& Value(double number);  // Null unless finite.
  template <std::integral Integer>
  JsonWriter& Value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      return Raw(number ? "true" : "false");
    } else {
      std::array<char, 20> digits;
      return Raw(
          {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
    }
  }

  template <typename T>
  JsonWriter& Field(std::string_view key, const T& value) {
    return Key(key).Value(value);
  }

  template <typename Values>
  JsonWriter& List(std::string_view key, const Values& values) {
    Key(key).BeginArray();
    for (const auto& value : values) Value(value);
    return EndArray();
  }

  // For facts that may be absent: empty text and zero are written as null.
  JsonWriter& FieldOrNull(std::string_view key, std::string_view text) {
    return text.empty() ? Key(key).Null() : Field(key, text);
  }
  JsonWriter& FieldOrNull(std::string_view key, uint64_t number) {
    return number == 0 ? Key(key).Null() : Field(key, number);
  }

 private:
  JsonWriter& Open(char bracket);
  JsonWriter& Close(char bracket);
  JsonWriter& Raw(std::string_view token);
  void Separate();
  void BreakLine();

  Sink& out_;
  Layout layout_;
  size_t depth_ = 0;
  bool container_is_empty_ = true;
  bool after_key_ = false;
};

}  // namespace tickscope::internal
