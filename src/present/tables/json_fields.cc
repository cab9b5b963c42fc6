#include "present/tables/json_fields.h"

#include <string>

namespace tickscope::internal {

JsonOutput::JsonOutput(Sink& out) : JsonWriter(out), sink_(out) {
  BeginObject().Field("schema", 1);
}

void JsonOutput::End() {
  EndObject();
  sink_.Write('\n');
}

void JsonOutput::WeightFields(std::string_view key, Weight weight) {
  Field(key, weight.ticks).Field(std::string(key) + "_ms", ToMs(weight.amount));
}

void JsonOutput::FunctionFields(const SourceFunction& function) {
  Field("name", function.name)
      .FieldOrNull("file", function.file)
      .FieldOrNull("line", function.line)
      .FieldOrNull("column", function.column);
  Field("kind", NameOf(function.kind)).Field("category", NameOf(function.category));
}

void JsonOutput::TimeFields(const View& view) {
  WeightFields("ticks", view.total);
  BudgetFields(view.time);
}

void JsonOutput::BudgetFields(const TimeBudget& time) {
  Field("idle_ms", ToMs(time.idle))
      .Field("unsampled_ms", ToMs(time.unsampled))
      .Field("logging_ms", ToMs(time.logging));
}

}  // namespace tickscope::internal
