#pragma once

#include <string_view>

#include "base/text/json_writer.h"
#include "view/view.h"

namespace tickscope::internal {

// One command's JSON: an object with the schema's number, ended by a newline.
class JsonOutput : public JsonWriter {
 public:
  explicit JsonOutput(Sink& out);
  void End();

  // `key` as ticks, and its twin `key`_ms.
  void WeightFields(std::string_view key, Weight weight);

  // name, file, line, column, kind and category.
  void FunctionFields(const SourceFunction& function);

  // ticks, ticks_ms, and the time that is not busy.
  void TimeFields(const View& view);
  void BudgetFields(const TimeBudget& time);

 private:
  Sink& sink_;
};

}  // namespace tickscope::internal
