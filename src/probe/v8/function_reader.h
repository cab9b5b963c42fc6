#pragma once

#include <memory>
#include <optional>

#include "base/hash_map.h"
#include "model/build/profile_builder.h"
#include "probe/v8/heap.h"
#include "source/position_table.h"
#include "source/script_text.h"

namespace tickscope::internal {

// A script in a running V8.
struct LiveScript {
  ScriptId id{};
  std::optional<ScriptText> lines;  // Nothing if its text could not be read.
};

// A JavaScript function in a running V8, as rows of the profile that is being made.
struct LiveFunction {
  FunctionId id{};
  LiveScript* script = nullptr;  // Null for one of V8's or Node's native functions.
  int32_t start = 0;             // An offset in the script.

  bool operator==(const LiveFunction&) const = default;
};

// Names the functions of one isolate, and turns offsets in their scripts into lines.
class FunctionReader {
 public:
  // Both arguments must outlive it.
  FunctionReader(const Heap& heap, ProfileBuilder& builder) : heap_(heap), builder_(builder) {}

  // The SharedFunctionInfo of a JSFunction. kNoValue if `closure` is not one.
  Tagged SharedOf(Tagged closure) const;

  // Nothing unless `shared` is a SharedFunctionInfo that can be read whole.
  std::optional<LiveFunction> Read(Tagged shared);

  // The frame for an offset in the function's script. A negative offset gives a frame without a
  // line.
  FrameId FrameAt(const LiveFunction& function, Tier tier, PositionTable::Position position,
                  bool is_inlined = false);

  // The total size of the scripts that were read.
  size_t text_bytes() const { return text_bytes_; }

 private:
  struct Known {
    Tagged scope = kNoValue;
    Tagged script_id = kNoValue;
    uint64_t number = 0;
    LiveFunction function;
  };

  Tagged ScriptOf(Tagged shared) const;
  LiveScript* ReadScript(Tagged script);
  std::string UrlOf(Tagged script, std::string_view text) const;
  LineColumn Locate(LiveScript& script, int32_t offset) const;

  const Heap& heap_;
  ProfileBuilder& builder_;
  HashMap<int32_t, std::unique_ptr<LiveScript>> scripts_;  // By V8's id, which is never reused.
  HashMap<Tagged, Known> functions_;
  size_t text_bytes_ = 0;
};

}  // namespace tickscope::internal
