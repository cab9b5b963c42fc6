#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/hash_map.h"
#include "base/intern_map.h"
#include "model/profile.h"
#include "source/frame_positions.h"
#include "source/script_catalog.h"
#include "source/source_function.h"

namespace tickscope::internal {

// Functions of the profile that have the same original, such as the copies of one function in two
// bundles, share an id.
enum class SourceFunctionId : uint32_t {};

// The reasons why a frame can have no source line.
enum class NoLine : uint8_t {
  kNotInFormat,  // The input gives no line for this frame.
  kNotLogged,    // The log has no position table for the code.
  kNotKept,      // The table is empty, as it is for some baseline and Maglev code.
  kNoText,       // The script offset is known, but the script's text is not.
  kNoColumn,     // Only the generated line is known, and it maps to many original lines.
  // A transpiler added the code. Its output has the original file's name, so the generated position
  // cannot be shown either.
  kNoOriginal,
  kBeforeFirstLine,  // The script's negative line offset gives the code a line of 0 or less.
};
inline constexpr size_t kNoLineCount = 7;

// A position as the user knows it, and the function that it is in.
struct SourcePlace {
  SourceFunction function;
  SourceFunctionId function_id = kNo<SourceFunctionId>;
  std::string_view file;
  uint32_t line = 0;  // 0 if not known.
  uint32_t column = 0;
};

// Translates a profile's frames and functions into the user's terms, through position tables,
// inlining tables and source maps, and gives the text of source files. Each of those is read when
// it is first needed, so only one thread may use a reader at a time. The strings that it returns
// last as long as it and the profile do.
class SourceReader {
 public:
  // One of the functions that are active in a frame. A frame has several if calls were inlined.
  struct Call {
    FunctionId function{};
    ScriptId script = kNo<ScriptId>;
    int64_t script_offset = -1;
    bool is_approximate = false;
    // Set for an inlined function that the log never named; `function` is then the code's own.
    SourceFunctionId unnamed = kNo<SourceFunctionId>;
  };

  // The source position of a call, with source maps applied.
  struct Point {
    std::string_view file;
    LineColumn position;
    Precision precision = Precision::kUnplaced;
    NoLine cause = NoLine::kNotInFormat;  // Meaningful only if the point is unplaced.
  };

  explicit SourceReader(const Profile& profile, SourceOptions options = {});

  const Profile& profile() const { return profile_; }
  ScriptCatalog& scripts() { return catalog_; }

  // Sets `calls` to the functions that are active in `frame`, outermost first. Without
  // `with_inlined` it lists only the outermost. Without `with_offsets` it may leave their script
  // offsets unset, which saves parsing the position table.
  void ListCalls(FrameId frame, bool with_inlined, bool with_offsets, std::vector<Call>& calls);

  // Returns the source position of a call that ListCalls() gave for `frame`.
  Point PointOf(FrameId frame, const Call& call);

  // Returns the id of a function's original name and place, which function() then gives.
  SourceFunctionId Describe(FunctionId id);
  SourceFunctionId Describe(const Call& call) {
    return call.unnamed != kNo<SourceFunctionId> ? call.unnamed : Describe(call.function);
  }
  SourceFunction function(SourceFunctionId id) const { return functions_[id]; }

  // Returns the place of a script offset that was logged for `code`. The offset is in the inlined
  // call `inlining_id`, or in the code's own function if that id is negative. The place's line is 0
  // if the script's text is not known.
  SourcePlace PlaceOfOffset(CodeId code, int64_t inlining_id, int64_t script_offset);

  // Returns the place of a line and column that the engine gave in the script that holds
  // `function`. Pass 0 for a number that is not known.
  SourcePlace PlaceOfPosition(FunctionId function, uint32_t line, uint32_t column);

  // Whether such a line and column are those of the script's very first character.
  bool IsStartOfScript(FunctionId function, uint32_t line, uint32_t column);

  // Returns a copy of `text` that lasts as long as the reader.
  std::string_view Keep(std::string_view text) { return strings_[strings_.Intern(text)]; }

 private:
  using FunctionKey = std::tuple<std::string_view, std::string_view, uint32_t, uint32_t>;

  void AppendCalls(CodeId id, PositionTable::Position position, bool with_inlined,
                   std::vector<Call>& calls);
  Point PointOf(const Call& call);
  Point PointOf(FunctionId function, ScriptId script, LineColumn generated);
  Point Translate(const ScriptCatalog::Entry& entry, LineColumn position) const;
  Point PointOfOneLiner(const Code& code);
  SourcePlace PlaceOf(SourceFunctionId id, const Point& point) const;
  SourceFunctionId DescribeUnnamed(CodeId id, int32_t function_index);
  SourceFunctionId InternScripted(const SourceFunction& function);
  SourceFunctionId Add(SourceFunction function);
  SourceFunction MapFunction(ScriptCatalog::Entry& entry, SourceFunction function,
                             std::optional<LineColumn> start);
  std::string_view UnitsOfLine(ScriptCatalog::Entry& entry, uint32_t line);

  const Profile& profile_;
  ScriptCatalog catalog_;
  StringPool strings_;
  FramePositions positions_;
  Table<SourceFunctionId, SourceFunction> functions_;
  Table<FunctionId, SourceFunctionId> by_function_;
  InternMap<FunctionKey, SourceFunctionId> by_place_;
  HashMap<std::tuple<CodeId, int32_t>, SourceFunctionId> unnamed_;
  HashMap<std::tuple<uintptr_t, uint32_t>, std::string> line_units_;  // By script and line.
};

}  // namespace tickscope::internal
