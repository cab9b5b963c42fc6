#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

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

  std::optional<std::string_view> String() const;
  std::optional<double> Number() const;
  std::optional<int64_t> Integer() const;
  std::optional<bool> Boolean() const;

 private:
  friend class JsonDocument;
  explicit Json(const void* value) : value_(value) {}
  const void* value_ = nullptr;  // Opaque, to keep the parser's headers out of other files.
};

class JsonDocument {
 public:
  // Parses without recursion. Throws Error, with `name` and the byte offset, on invalid JSON.
  JsonDocument(std::string text, std::string_view name);
  JsonDocument(JsonDocument&&) noexcept;
  ~JsonDocument();

  Json root() const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace tickscope::internal
