// Writes a result as one JSON object. docs/commands.md describes its conventions.

#include <cmath>

#include "present/tables/json_output.h"
#include "present/tables/result_writer.h"
#include "present/words/names.h"

namespace tickscope::internal {
namespace {

class JsonResult final : public ResultWriter {
 public:
  JsonResult(const ResultOptions& options, Sink& out) : ResultWriter(options), json_(out) {}

  ResultWriter& Field(std::string_view key, const Value& value) override {
    if (key.empty()) return *this;
    if (const auto* weight = std::get_if<Weight>(&value)) return Field(key, cell::Samples{*weight});
    if (const auto* samples = std::get_if<cell::Samples>(&value)) {
      const std::optional<Weight>& weight = samples->weight;
      return Field(key, weight ? Value(weight->ticks) : Value())
          .Field(key, cell::Mean{weight ? static_cast<double>(weight->amount) : NAN});
    }
    if (const auto* mean = std::get_if<cell::Mean>(&value))
      return Field(AmountKey(key), AmountInJson(mean->amount));
    if (const auto* name = std::get_if<cell::Name>(&value)) {
      const SourceFunction& function = name->function;
      Field(key, function.name).Field("file", cell::OrNull(function.file));
      Field("line", cell::OrNull(function.line)).Field("column", cell::OrNull(function.column));
      Field("kind", NameOf(function.kind)).Field("category", NameOf(function.category));
      return Field("readable_name", ShortName(function));
    }
    Key(key);
    Write(value);
    return *this;
  }

  void Object(std::string_view key, const std::vector<Member>& members) override {
    Key(key).BeginObject();
    for (const auto& [name, value] : members) Field(name, value);
    json_.EndObject();
  }

  void Array(std::string_view key, const std::vector<Value>& values) override {
    Key(key).BeginArray();
    for (const Value& value : values) Write(value);
    json_.EndArray();
  }

  void End() override { json_.End(); }

 private:
  void BeginTable(const TableOptions& table) override {
    if (!table.key.empty()) Key(table.key).BeginArray();
    has_object_.push_back(false);
  }

  void BeginRow() override {
    if (has_object_.back()) json_.EndObject();
    has_object_.back() = false;
  }

  void EndTable(const TableOptions& table, const std::string& /*footer*/) override {
    BeginRow();
    has_object_.pop_back();
    if (!table.key.empty()) json_.EndArray();
  }

  // A row's object is opened by its first key, so a row that is only for people leaves no trace.
  JsonWriter& Key(std::string_view key) {
    if (!has_object_.back()) json_.BeginObject();
    has_object_.back() = true;
    return json_.Key(key);
  }

  void Write(const Value& value) {
    std::visit([&](const auto& plain) { Plain(plain); }, value);
  }
  void Plain(bool flag) { json_.Value(flag); }
  void Plain(double number) { json_.Value(number); }
  void Plain(uint64_t number) { json_.Value(number); }
  void Plain(std::string_view text) { json_.Value(text); }
  void Plain(cell::Text text) { json_.Value(text.text); }
  void Plain(cell::Count count) { json_.Value(count.count); }
  void Plain(cell::Time time) { json_.Value(ToMs(time.micros)); }
  template <typename EmptyOrOnlyForText>
  void Plain(const EmptyOrOnlyForText& /*value*/) {
    json_.Null();
  }

  JsonOutput json_;
  // For the result and then for each open table, whether the current row's object has been opened.
  std::vector<bool> has_object_ = {true};
};

}  // namespace

std::unique_ptr<ResultWriter> OpenJsonResult(const ResultOptions& options, Sink& out) {
  return std::make_unique<JsonResult>(options, out);
}

}  // namespace tickscope::internal
