#include "view/places.h"

#include "view/sources.h"

namespace tickscope::internal {
namespace {

SourcePlace PlaceOfPoint(const Sources::Described& described, const Sources::Point& point) {
  return {described.function, described.rows[0].value_or(kNo<ViewFunctionId>),
          point.position.line != 0 ? point.file : described.function.file, point.position.line,
          point.position.column};
}

}  // namespace

const SourceFile* TextOfFile(const View& view, std::string_view file) {
  return view.sources->catalog().TextOf(file);
}

std::string LineOfFile(const View& view, std::string_view file, uint32_t line) {
  constexpr size_t kMostBytes = 1000;
  return view.sources->catalog().LineOf(file, line, kMostBytes);
}

SourcePlace PlaceOfOffset(const View& view, CodeId code, int64_t inlining_id,
                          int64_t script_offset) {
  const Sources::Call call = view.sources->CallAt(code, inlining_id, script_offset);
  return PlaceOfPoint(view.sources->Describe(call), view.sources->PointOf(call));
}

SourcePlace PlaceOfPosition(const View& view, FunctionId function, uint32_t line, uint32_t column) {
  return PlaceOfPoint(view.sources->Describe(function),
                      view.sources->PointOf(function, {line, column}));
}

}  // namespace tickscope::internal
