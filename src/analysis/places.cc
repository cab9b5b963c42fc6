#include "analysis/places.h"

namespace tickscope::internal {

const SourceFile* TextOfFile(const View& /*view*/, std::string_view /*file*/) { return nullptr; }

SourcePlace PlaceOfOffset(const View& view, CodeId code, int64_t /*inlining_id*/,
                          int64_t /*script_offset*/) {
  return PlaceOfPosition(view, view.profile->code[code].function, 0, 0);
}

SourcePlace PlaceOfPosition(const View& view, FunctionId function, uint32_t line, uint32_t column) {
  const Function& row = view.profile->functions[function];
  const std::string_view file = view.profile->strings[row.file];
  SourcePlace place{.function = {view.profile->strings[row.name], file, row.line, row.column,
                                 row.kind, CategoryOfFunction(row.kind, file)},
                    .file = file,
                    .line = line,
                    .column = column};
  for (ViewFunctionId id : view.functions.ids()) {
    const ViewFunction& other = view.functions[id];
    if (!NamedBefore(other, place.function) && !NamedBefore(place.function, other))
      place.function_id = id;
  }
  return place;
}

}  // namespace tickscope::internal
