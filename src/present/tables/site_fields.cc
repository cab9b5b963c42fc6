#include "present/tables/site_fields.h"

#include "present/words/names.h"

namespace tickscope::internal {

std::string ShortSite(const SourcePlace& place, const TextStyle& style) {
  if (place.line == 0) return ShortPlace(place.function, style.working_folder);
  const std::string line = ShortPlace(place.file, place.line, style.working_folder);
  return place.column == 0 ? line : fmt::format("{}:{}", line, place.column);
}

void WriteSiteFields(const SourcePlace& place, JsonOutput& json) {
  json.Field("name", place.function.name).FieldOrNull("file", place.file);
  json.FieldOrNull("line", place.line).FieldOrNull("column", place.column);
  json.Field("category", NameOf(place.function.category));
}

}  // namespace tickscope::internal
