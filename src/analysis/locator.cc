#include "analysis/locator.h"

namespace tickscope::internal {

Locator::Locator(View& view, Detail detail, bool expand_inlined)
    : view_(view),
      profile_(*view.profile),
      detail_(detail),
      expand_inlined_(expand_inlined),
      extents_(profile_.frames.size()) {}

void Locator::AddExtent(FrameId id) {
  const Frame& frame = profile_.frames[id];
  const Code& code = profile_.code[frame.code];
  const auto begin = static_cast<uint32_t>(pool_.size());
  if (expand_inlined_ || !frame.is_inlined) {
    pool_.push_back(
        InternLocation({InternFunction(code.function, code.tier), frame.line, frame.is_inlined}));
  }
  extents_[id] = {begin, static_cast<uint32_t>(pool_.size() - begin)};
}

LocationId Locator::Marker(std::string_view name) {
  return InternLocation({view_.functions.Add({.name = name, .kind = FunctionKind::kMarker})});
}

ViewFunctionId Locator::InternFunction(FunctionId id, Tier tier) {
  if (detail_ != Detail::kTier) tier = Tier::kNone;
  auto [at, is_new] = functions_.try_emplace({id, tier});
  if (is_new) {
    const Function& function = profile_.functions[id];
    const std::string_view file = profile_.strings[function.file];
    at.value() =
        view_.functions.Add({profile_.strings[function.name], file, function.line, function.column,
                             function.kind, CategoryOfFunction(function.kind, file), tier});
  }
  return at->second;
}

LocationId Locator::InternLocation(Location location) {
  if (detail_ != Detail::kLine) location = {location.function};
  if (detail_ == Detail::kLine) location.file = view_.functions[location.function].file;
  if (location.line != 0) location.precision = Precision::kExact;
  auto [at, is_new] =
      locations_.try_emplace({location.function, location.line, location.is_inlined});
  if (is_new) at.value() = view_.locations.Add(location);
  return at->second;
}

}  // namespace tickscope::internal
