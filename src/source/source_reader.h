#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>
#include "base/hash_map.h"
#include "model/profile.h"
#include "source/position_table.h"
#include "source/script_catalog.h"
#include "source/source_function.h"

namespace tickscope::internal {

// Functions of the profile that have the same original, such as the copies of one function in two
// bundles, share an id.
enum class SourceFunctionId : uint32_t {};

// Why some code has no line.
enum class NoLine : uint8_t {
  kNotInFormat,  // The input gives no line for this frame.
  kNotLogged,    // The log has no position table for the code.
  kNotKept,      // The table is empty, as it is for some baseline and Maglev code.
  kNoText,       // Offsets are known, but not the text that they count in.
  kNoColumn,     // A generated line is known, but it stands for many original ones.
  kNoOriginal,   // A transpiler added the code, and its output has no name of its own.
};
inline constexpr size_t kNoLineCount = 6;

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
  // One of the functions that are running in a frame. Inlining puts several in one frame.
  struct Call {
    FunctionId function{};
    ScriptId script = kNo<ScriptId>;
    int64_t script_offset = -1;
    bool is_approximate = false;
    // Set for an inlined function that the log never named; `function` is then the code's own.
    SourceFunctionId unnamed = kNo<SourceFunctionId>;
  };

  struct Point {
    std::string_view file;
    LineColumn position;
    Precision precision = Precision::kUnplaced;
    NoLine cause = NoLine::kNotInFormat;  // Meaningful only if the point is unplaced.
  };

  explicit SourceReader(const Profile& profile, SourceOptions options = {});

  const Profile& profile() const { return profile_; }
  ScriptCatalog& scripts() { return catalog_; }

  // Sets `calls` to the functions that are running in `frame`, outermost first, or to the outermost
  // alone unless `with_inlined`. Without `with_offsets`, their script offsets may be left out.
  void ListCalls(FrameId frame, bool with_inlined, bool with_offsets, std::vector<Call>& calls);

  // Where one of a frame's calls is.
  Point PointOf(FrameId frame, const Call& call);

  SourceFunctionId Describe(FunctionId id);
  SourceFunctionId Describe(const Call& call) {
    return call.unnamed != kNo<SourceFunctionId> ? call.unnamed : Describe(call.function);
  }
  SourceFunction function(SourceFunctionId id) const { return functions_[id]; }

  // Where a script offset in `code` lies. It is in the function that `inlining_id` names, or in the
  // code's own function if that id is negative. The line is 0 if the script's text is not known.
  SourcePlace PlaceOfOffset(CodeId code, int64_t inlining_id, int64_t script_offset);

  // Where a line and column of the script that the engine ran lie. 0 means not known.
  SourcePlace PlaceOfPosition(FunctionId function, uint32_t line, uint32_t column);

 private:
  using FunctionKey = std::tuple<std::string_view, std::string_view, uint32_t, uint32_t>;

  const PositionTable& TableOf(CodeId code);
  void AppendCalls(CodeId id, PositionTable::Position position, bool with_inlined,
                   std::vector<Call>& calls);
  Point PointOf(const Call& call);
  Point PointOf(FunctionId function, LineColumn generated);
  Point Translate(const ScriptCatalog::Entry& entry, LineColumn position) const;
  Point PointOfOneLiner(const Code& code);
  SourcePlace PlaceOf(SourceFunctionId id, const Point& point) const;
  SourceFunctionId DescribeUnnamed(CodeId id, int32_t function_index);
  SourceFunctionId InternScripted(ScriptCatalog::Entry& entry, const SourceFunction& generated);
  SourceFunctionId Add(SourceFunction function);
  SourceFunction MapFunction(ScriptCatalog::Entry& entry, SourceFunction function);
  std::string_view UnitsOfLine(ScriptCatalog::Entry& entry, uint32_t line);

  const Profile& profile_;
  ScriptCatalog catalog_;
  StringPool strings_;
  std::vector<std::unique_ptr<PositionTable>> tables_;  // By code.
  Table<SourceFunctionId, SourceFunction> functions_;
  Table<FunctionId, SourceFunctionId> by_function_;
  HashMap<FunctionKey, SourceFunctionId> by_place_;
  HashMap<std::tuple<CodeId, int32_t>, SourceFunctionId> unnamed_;
  HashMap<std::tuple<uintptr_t, uint32_t>, std::string> line_units_;  // By script and line.
};

}  // namespace tickscope::internal
