#include "import/speedscope/speedscope_frames.h"

#include "base/text/strings.h"
#include "formats/function_label.h"
#include "import/common/numbers.h"
#include "import/common/perf_symbols.h"

namespace tickscope::internal {
namespace {

// Whether a frame's file, which has no line, is an executable or a library.
bool IsNameOfBinary(std::string_view file) {
  const std::string_view name = BaseName(file);
  if (file.starts_with('[') || Contains(name, ".so.")) return true;
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return file.starts_with('/');
  return Contains(" .so .dylib .dll .exe .node .map ", " " + std::string(name.substr(dot)) + " ");
}

CodeId SpeedscopeCode(Json frame, bool is_from_perf, ProfileBuilder& builder) {
  const std::string_view name =
      frame["name"].Text().empty() ? kAnonymousName : frame["name"].Text();
  const std::string_view file = frame["file"].Text();
  const uint32_t line = PositionFrom(frame["line"]);
  const auto stated = FromName<FunctionKind>(kFunctionKindNames, frame["kind"].Text());
  if (stated || line != 0 || (!file.empty() && !IsNameOfBinary(file))) {
    const FunctionKind judged = file.starts_with("wasm:") ? FunctionKind::kWasm : FunctionKind::kJs;
    return builder.InternCode(stated.value_or(judged), name, file, line,
                              PositionFrom(frame["col"]));
  }
  // What speedscope made of folded stacks has the whole label as its name.
  const LabelledFunction label = ParseFunctionLabel(name);
  if (!file.empty() || (is_from_perf && label.may_be_symbol()))
    return InternSymbol(builder, name, file);
  return builder.InternCode(label.kind, label.line == 0 && !label.states_kind ? name : label.name,
                            label.file, label.line, label.column);
}

}  // namespace

std::vector<FrameId> InternSpeedscopeFrames(Json frames, ProfileBuilder& builder) {
  bool is_from_perf = false;
  for (size_t i = 0; i < frames.size() && !is_from_perf; ++i) {
    is_from_perf = frames[i]["kind"].is_absent() && frames[i]["line"].is_absent() &&
                   ParseFunctionLabel(frames[i]["name"].Text()).is_from_perf;
  }
  std::vector<FrameId> ids;
  ids.reserve(frames.size());
  for (size_t i = 0; i < frames.size(); ++i)
    ids.push_back(builder.InternFrame({.code = SpeedscopeCode(frames[i], is_from_perf, builder)}));
  return ids;
}

}  // namespace tickscope::internal
