#include "base/text/json_reader.h"

#include <cmath>

#include "base/text/json_parser.h"

namespace tickscope::internal {
namespace {

// RapidJSON's null value is all zeros, so this is one even before its constructor has run.
const rapidjson::Value kAbsentValue;

inline const rapidjson::Value& Unwrap(const void* value) {
  return value != nullptr ? *static_cast<const rapidjson::Value*>(value) : kAbsentValue;
}

std::string_view TextOf(const rapidjson::Value& value) {
  return {value.GetString(), value.GetStringLength()};
}

}  // namespace

bool Json::is_null() const { return value_ != nullptr && Unwrap(value_).IsNull(); }
bool Json::is_object() const { return Unwrap(value_).IsObject(); }
bool Json::is_array() const { return Unwrap(value_).IsArray(); }
size_t Json::size() const { return is_array() ? Unwrap(value_).Size() : 0; }

Json Json::operator[](std::string_view key) const {
  if (!is_object()) return {};
  for (const auto& member : Unwrap(value_).GetObject()) {
    if (TextOf(member.name) == key) return Json(&member.value);
  }
  return {};
}

Json Json::operator[](size_t index) const {
  return index < size() ? Json(Unwrap(value_).Begin() + index) : Json();
}

size_t Json::member_count() const { return is_object() ? Unwrap(value_).MemberCount() : 0; }

std::pair<std::string_view, Json> Json::Member(size_t index) const {
  if (index >= member_count()) return {};
  const auto member = Unwrap(value_).MemberBegin() + static_cast<ptrdiff_t>(index);
  return {TextOf(member->name), Json(&member->value)};
}

std::optional<std::string_view> Json::String() const {
  if (!Unwrap(value_).IsString()) return std::nullopt;
  return TextOf(Unwrap(value_));
}

std::optional<double> Json::Number() const {
  if (!Unwrap(value_).IsNumber()) return std::nullopt;
  return Unwrap(value_).GetDouble();
}

std::optional<int64_t> Json::Integer() const {
  if (Unwrap(value_).IsInt64()) return Unwrap(value_).GetInt64();
  // JSON has one kind of number, and some writers spell a whole one as 12.0.
  const std::optional<double> number = Number();
  if (!number || std::abs(*number) > 0x1p53 || *number != std::trunc(*number)) return std::nullopt;
  return static_cast<int64_t>(*number);
}

std::optional<bool> Json::Boolean() const {
  if (!Unwrap(value_).IsBool()) return std::nullopt;
  return Unwrap(value_).GetBool();
}

JsonDocument::JsonDocument() : parsed_(std::make_unique<Parsed>()) {}

JsonDocument::JsonDocument(std::string text, std::string_view name) : JsonDocument() {
  parsed_->text = std::move(text);
  ReplaceLoneSurrogates(parsed_->text, true);
  rapidjson::Document& document = parsed_->document;
  document.ParseInsitu<rapidjson::kParseIterativeFlag>(parsed_->text.data());
  if (!document.HasParseError()) return;
  const size_t offset = document.GetErrorOffset();
  throw InvalidJson(name, offset, document.GetParseError(), offset >= parsed_->text.size());
}

JsonDocument::JsonDocument(JsonDocument&&) noexcept = default;
JsonDocument::~JsonDocument() = default;

Json JsonDocument::root() const {
  return Json(static_cast<const rapidjson::Value*>(&parsed_->document));
}

}  // namespace tickscope::internal
