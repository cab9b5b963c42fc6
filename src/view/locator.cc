#include "view/locator.h"

namespace tickscope::internal {

Locator::Locator(View& view, SourceReader& sources, Detail detail)
    : view_(view),
      profile_(*view.profile),
      sources_(sources),
      detail_(detail),
      extents_(profile_.frames.size()) {
  view.functions.Reserve(profile_.functions.size() + 8);
  view.locations.Reserve(profile_.functions.size() + 8);
}

void Locator::AddExtent(FrameId id) {
  const Frame& frame = profile_.frames[id];
  const auto begin = static_cast<uint32_t>(pool_.size());
  calls_.clear();
  if (view_.filter.expand_inlined || !frame.is_inlined)
    sources_.ListCalls(id, view_.filter.expand_inlined, detail_ == Detail::kLine, calls_);
  for (const SourceReader::Call& call : calls_) {
    Location location{InternFunction(sources_.Describe(call), profile_.code[frame.code].tier)};
    if (detail_ == Detail::kLine) {
      const SourceReader::Point point = sources_.PointOf(id, call);
      location.line = point.position.line;
      location.is_inlined = frame.is_inlined || pool_.size() > begin;
      location.precision = point.precision;
      location.file = location.line != 0 ? point.file : view_.functions[location.function].file;
    }
    pool_.push_back(InternLocation(location));
  }
  extents_[id] = {begin, static_cast<uint32_t>(pool_.size() - begin),
                  pool_.size() > begin ? pool_[begin] : LocationId{}};
}

LocationId Locator::Approximate(LocationId id) {
  Location location = view_.locations[id];
  if (location.precision != Precision::kExact) return id;
  location.precision = Precision::kApproximate;
  return InternLocation(location);
}

LocationId Locator::Marker(std::string_view name) {
  return InternLocation({view_.functions.Add({.name = name, .kind = FunctionKind::kMarker})});
}

ViewFunctionId Locator::InternFunction(SourceFunctionId id, Tier tier) {
  Table<SourceFunctionId, ViewFunctionId>& rows = view_.rows_of_functions;
  const bool by_tier = detail_ == Detail::kTier;
  if (!by_tier && Index(id) >= rows.size()) rows.Resize(Index(id) + 1, kNo<ViewFunctionId>);
  ViewFunctionId& row =
      by_tier ? tier_rows_.try_emplace({id, tier}, kNo<ViewFunctionId>).first.value() : rows[id];
  if (row == kNo<ViewFunctionId>) {
    row = view_.functions.Add(sources_.function(id));
    if (by_tier) view_.functions[row].tier = tier;
  }
  return row;
}

LocationId Locator::InternLocation(const Location& location) {
  if (detail_ != Detail::kLine) {
    plain_locations_.Resize(view_.functions.size(), kNo<LocationId>);
    LocationId& id = plain_locations_[location.function];
    return id != kNo<LocationId> ? id : id = AddLocation(location);
  }
  const bool is_elsewhere =
      location.line != 0 && location.file != view_.functions[location.function].file;
  return locations_.Intern(
      {location.function, location.line, location.is_inlined, location.precision,
       is_elsewhere ? files_.Intern(location.file) : StringId::kEmpty},
      [&] { return AddLocation(location); });
}

LocationId Locator::AddLocation(const Location& location) {
  view_.is_scripted.Add(IsScripted(view_.functions[location.function].kind) ? 1 : 0);
  return view_.locations.Add(location);
}

}  // namespace tickscope::internal
