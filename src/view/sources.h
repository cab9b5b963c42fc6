#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "source/position_table.h"
#include "source/script_catalog.h"
#include "view/filter.h"
#include "view/places.h"
#include "view/view.h"

namespace tickscope::internal {

// Translates a profile's frames and functions into the user's terms: through position tables,
// inlining tables, line tables and source maps, each decoded when first needed. The strings that
// it returns last as long as it and the profile do.
class Sources {
 public:
  struct Described {
    ViewFunction function;  // Without a tier.
    // Its rows in the view, by tier, which the locator fills in.
    std::array<std::optional<ViewFunctionId>, kTierNames.size()> rows;
  };

  // One function's part in a frame.
  struct Call {
    FunctionId function{};
    ScriptId script = kNo<ScriptId>;
    int64_t script_offset = -1;
    bool is_approximate = false;
    // Set for an inlined function that the log never named; `function` is then the code's own.
    Described* unnamed = nullptr;
  };

  struct Point {
    std::string_view file;
    LineColumn position;
    Precision precision = Precision::kUnplaced;
    NoLine cause = NoLine::kNotInFormat;  // If unplaced.
  };

  Sources(const Profile& profile, const Filter& filter);

  // The functions that are running in `frame`, outermost first; only the first if inlined calls
  // are not expanded. Offsets may be left out unless `with_offsets`.
  void ListCalls(FrameId frame, bool with_offsets, std::vector<Call>& calls);

  // The innermost function at an offset that a record gives outright.
  Call CallAt(CodeId code, int64_t inlining_id, int64_t script_offset);

  Point PointOf(FrameId frame, const Call& call);
  Point PointOf(const Call& call);
  Point PointOf(FunctionId function, LineColumn generated);

  // Functions that have the same original give the same object.
  Described& Describe(FunctionId id);
  Described& Describe(const Call& call) {
    return call.unnamed != nullptr ? *call.unnamed : Describe(call.function);
  }

  ScriptCatalog& catalog() { return catalog_; }

 private:
  using FunctionKey = std::tuple<std::string_view, std::string_view, uint32_t, uint32_t>;

  const PositionTable& TableOf(CodeId code);
  void AppendCalls(CodeId id, PositionTable::Position position, std::vector<Call>& calls);
  Point Translate(const ScriptCatalog::Entry& entry, LineColumn position) const;
  Point PointOfOneLiner(const Code& code);
  Described* DescribeUnnamed(CodeId id, int32_t function_index);
  Described& InternScripted(ScriptCatalog::Entry& entry, const ViewFunction& generated);
  ViewFunction MapFunction(ScriptCatalog::Entry& entry, ViewFunction function);
  std::string_view UnitsOfLine(ScriptCatalog::Entry& entry, uint32_t line);

  const Profile& profile_;
  bool expand_inlined_;
  ScriptCatalog catalog_;
  StringPool strings_;
  std::vector<std::unique_ptr<PositionTable>> tables_;  // By code.
  std::deque<Described> described_;
  Table<FunctionId, Described*> by_function_;
  HashMap<FunctionKey, Described*> by_place_;
  HashMap<std::tuple<CodeId, int32_t>, Described*> unnamed_;
  HashMap<std::tuple<uintptr_t, uint32_t>, std::string> line_units_;  // By script and line.
};

}  // namespace tickscope::internal
