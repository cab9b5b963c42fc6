#pragma once

#include "base/text/json_writer.h"

namespace tickscope::internal {

// The frame around every command's JSON: one object that holds the schema's number and is followed
// by a newline.
class JsonOutput : public JsonWriter {
 public:
  explicit JsonOutput(Sink& out) : JsonWriter(out), sink_(out) { BeginObject().Field("schema", 1); }

  void End() {
    EndObject();
    sink_.Write('\n');
  }

 private:
  Sink& sink_;
};

}  // namespace tickscope::internal
