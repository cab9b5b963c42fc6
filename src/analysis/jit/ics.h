#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "source/source_reader.h"
#include "view/view.h"

namespace tickscope::internal {

enum class IcState : uint8_t { kPolymorphic, kMegamorphic, kGeneric };
inline constexpr std::array<std::string_view, 3> kIcStateNames = {"polymorphic", "megamorphic",
                                                                  "generic"};

constexpr std::string_view NameOf(IcState state) {
  return kIcStateNames[static_cast<size_t>(state)];
}

// A property access whose inline cache has met several shapes. Strings last as long as the view.
struct IcSite {
  SourcePlace place;
  std::string_view type;                  // As logged: "LoadIC", "KeyedStoreIC"...
  IcState state = IcState::kPolymorphic;  // The worst that it reached.
  std::vector<std::string_view> keys;     // The first few property names, in order of use.
  uint64_t misses = 0;                    // Since it ceased to be monomorphic.
  Weight own;                             // Of the function.
};

// What the view's filter selects: by the function's own time, then the worst first.
std::vector<IcSite> FindIcSites(const View& view, SourceReader& sources);

bool LogsIcs(const View& view);

}  // namespace tickscope::internal
