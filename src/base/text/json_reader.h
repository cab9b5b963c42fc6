#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tickscope::internal {

// A value inside a JsonDocument, valid while that lives. Asking a value for what it is not gives
// an absent value or nothing, so readers of untrusted files need no checks on the way down.
class Json {
 public:
  Json() = default;

  bool is_absent() const { return value_ == nullptr; }
  bool is_null() const;
  bool is_object() const;
  bool is_array() const;

  Json operator[](std::string_view key) const;
  Json operator[](size_t index) const;
  size_t size() const;  // Of an array; otherwise 0.

  // An object's members, in the order of the text.
  size_t member_count() const;
  std::pair<std::string_view, Json> Member(size_t index) const;

  std::optional<std::string_view> String() const;
  std::string_view Text() const { return String().value_or(""); }
  std::optional<double> Number() const;
  std::optional<int64_t> Integer() const;
  std::optional<bool> Boolean() const;

 private:
  friend class JsonDocument;
  friend class JsonSplitter;
  explicit Json(const void* value) : value_(value) {}
  const void* value_ = nullptr;  // Opaque, to keep the parser's headers out of other files.
};

class JsonDocument {
 public:
  // Parses without recursion. Throws Error, with `name` and the byte offset, on invalid JSON. Half
  // of a surrogate pair is valid JSON, and becomes U+FFFD.
  JsonDocument(std::string text, std::string_view name);
  JsonDocument(JsonDocument&&) noexcept;
  ~JsonDocument();

  Json root() const;

 private:
  friend class JsonSplitter;
  struct Parsed;
  JsonDocument();

  std::unique_ptr<Parsed> parsed_;
};

}  // namespace tickscope::internal
