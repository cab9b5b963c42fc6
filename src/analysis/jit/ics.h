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

constexpr std::string_view NameOf(IcState state) { return kIcStateNames[Index(state)]; }

// A property access whose inline cache has seen several object shapes. The strings live as long as
// the profile and the SourceReader.
struct IcSite {
  SourcePlace place;
  std::string_view type;                  // As logged: "LoadIC", "KeyedStoreIC"...
  IcState state = IcState::kPolymorphic;  // The worst that it reached.
  std::vector<std::string_view> keys;     // The first few property names, in order of use.
  uint64_t misses = 0;                    // The cache's misses since it stopped being monomorphic.
  Weight own;                             // The own time of the function that holds the access.
};

// Returns the sites that the view's filter selects, ordered by their function's own time and then
// by how bad their state is.
std::vector<IcSite> FindIcSites(const View& view, SourceReader& sources);

bool LogsIcs(const View& view);

}  // namespace tickscope::internal
