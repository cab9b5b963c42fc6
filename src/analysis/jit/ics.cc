#include "analysis/jit/ics.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "analysis/jit/event_filter.h"
#include "base/lists.h"

namespace tickscope::internal {
namespace {

IcState StateOfMiss(const IcMiss& miss) {
  if (miss.state == 'P') return IcState::kPolymorphic;
  return miss.state == 'N' ? IcState::kMegamorphic : IcState::kGeneric;
}

// Recognises "echoes": misses in optimised code that repeat one from unoptimised code. For
// optimised code V8 logs the outermost function, with a position that is missing or belongs to an
// inlined function. The interpreter has nearly always logged the same miss with its true place, so
// the echo can be left out.
class EchoFinder {
 public:
  EchoFinder(const Profile& profile, const Thread& thread) : profile_(profile) {
    for (const IcMiss& miss : thread.ic_misses) {
      if (!IsInOptimizedCode(miss)) unoptimized_.insert(AccessOf(miss));
    }
  }

  bool IsEcho(const IcMiss& miss) const {
    return IsInOptimizedCode(miss) && unoptimized_.contains(AccessOf(miss));
  }

 private:
  using Access = std::tuple<StringId, StringId, char>;

  bool IsInOptimizedCode(const IcMiss& miss) const {
    return profile_.CodeOf(miss.frame).tier >= Tier::kMidTier;
  }
  Access AccessOf(const IcMiss& miss) const {
    const bool key_varies = profile_.strings[miss.type].starts_with("Keyed");
    return {miss.type, key_varies ? StringId{} : miss.key, miss.state};
  }

  const Profile& profile_;
  std::set<Access> unoptimized_;
};

void CountMiss(const IcMiss& miss, std::string_view key, IcSite& site) {
  constexpr size_t kMostKeys = 8;
  ++site.misses;
  site.state = std::max(site.state, StateOfMiss(miss));
  if (!key.empty() && site.keys.size() < kMostKeys && !IsAmong(key, site.keys)) {
    site.keys.push_back(key);
  }
}

void RankIcSites(std::vector<IcSite>& sites) {
  const auto rank = [](const IcSite& site) {
    return std::tuple(site.own, site.place.function.category != Category::kRuntime, site.state,
                      site.misses);
  };
  const auto position = [](const IcSite& site) {
    const SourcePlace& place = site.place;
    return std::tuple(place.file, place.line, place.column, site.type, place.function.name);
  };
  RankBy(sites, rank, position);
}

}  // namespace

std::vector<IcSite> FindIcSites(const View& view, SourceReader& sources) {
  const Profile& profile = *view.profile;
  std::map<std::tuple<FunctionId, uint32_t, uint32_t, StringId>, IcSite> by_position;
  for (const ViewThread& thread : view.threads) {
    const EchoFinder echoes(profile, *thread.row);
    for (const IcMiss& miss : thread.row->ic_misses) {
      if ((miss.time && !view.filter.range.Contains(*miss.time)) || echoes.IsEcho(miss)) continue;
      const FunctionId function = profile.CodeOf(miss.frame).function;
      CountMiss(miss, profile.strings[miss.key],
                by_position[{function, miss.line, miss.column, miss.type}]);
    }
  }
  const TotalsByFunction totals = SumByFunction(view);
  EventFilter filter(view, totals);
  std::vector<IcSite> sites;
  for (auto& [position, site] : by_position) {
    const auto& [function, line, column, type] = position;
    // V8 gives the start of the script when it does not know.
    const bool is_placed = !sources.IsStartOfScript(function, line, column);
    site.place = sources.PlaceOfPosition(function, is_placed ? line : 0, is_placed ? column : 0);
    site.type = profile.strings[type];
    site.own = filter.OwnTimeAt(site.place);
    if (filter.Keeps(site.place, std::nullopt)) sites.push_back(std::move(site));
  }
  RankIcSites(sites);
  return sites;
}

bool LogsIcs(const View& view) {
  return view.AnyThread([](const Thread& thread) { return thread.logs_ics; });
}

}  // namespace tickscope::internal
