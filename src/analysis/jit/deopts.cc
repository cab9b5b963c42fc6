#include "analysis/jit/deopts.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/jit/event_filter.h"
#include "base/lists.h"
#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

struct LoggedPosition {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
};

// Parses "<file:line:column>". The line is 0 if the text has another form.
LoggedPosition ParseLoggedPosition(std::string_view text) {
  if (!ConsumePrefix(text, "<") || !text.ends_with('>')) return {};
  text.remove_suffix(1);
  const auto take_number = [&] {
    const size_t colon = text.rfind(':');
    const int64_t number = ParseInteger(text.substr(colon + 1)).value_or(0);
    text = text.substr(0, colon == std::string_view::npos ? 0 : colon);
    return static_cast<uint32_t>(std::clamp<int64_t>(number, 0, INT32_MAX));
  };
  const uint32_t column = take_number();
  const uint32_t line = take_number();
  return line == 0 ? LoggedPosition() : LoggedPosition{text == "unknown" ? "" : text, line, column};
}

DeoptSite SiteOfDeopt(SourceReader& sources, const Deopt& deopt, bool expand_inlined) {
  constexpr std::string_view kInlinedAt = " inlined at ";
  const Profile& profile = sources.profile();
  DeoptSite site{.kind = profile.strings[deopt.kind], .reason = profile.strings[deopt.reason]};
  site.is_harmless = Contains(site.reason, "OSR");
  const std::string_view text = sources.Keep(Latin1AsUtf8(profile.strings[deopt.position]));
  const size_t last = text.rfind(kInlinedAt);
  const bool is_inlined = last != std::string_view::npos;
  const LoggedPosition inner = ParseLoggedPosition(text.substr(0, text.find(kInlinedAt)));
  const LoggedPosition outer =
      is_inlined ? ParseLoggedPosition(text.substr(last + kInlinedAt.size())) : inner;
  if (deopt.code == kNo<CodeId>) {
    site.place = {.function = {.name = kUnknownName},
                  .file = inner.file,
                  .line = inner.line,
                  .column = inner.column};
    return site;
  }
  site.place = sources.PlaceOfPosition(profile.code[deopt.code].function, outer.line, outer.column);
  if (!is_inlined || !expand_inlined) return site;

  SourcePlace inlined = sources.PlaceOfOffset(deopt.code, deopt.inlining_id, deopt.script_offset);
  if (inlined.line == 0)
    inlined = {inlined.function, inlined.function_id, inner.file, inner.line, inner.column};
  if (inlined.function != site.place.function) site.inlined_into = site.place.function;
  site.place = inlined;
  return site;
}

// Records with neither a place nor a reason share a site, but may have nothing in common.
bool IsVagueSite(const DeoptSite& site) { return site.place.line == 0 && site.reason.empty(); }

uint64_t MostRepeats(const DeoptSite& site) {
  uint64_t most = 0;
  uint64_t on_thread = 0;
  for (size_t i = 0; i < site.occurrences.size(); ++i) {
    if (i == 0 || site.occurrences[i - 1].thread != site.occurrences[i].thread) on_thread = 1;
    if (IsRepeat(site, i)) ++on_thread;
    most = std::max(most, on_thread);
  }
  return IsVagueSite(site) ? 0 : most;
}

class DeoptCollector {
 public:
  DeoptCollector(const View& view, SourceReader& sources, const TotalsByFunction& totals)
      : view_(view), sources_(sources), filter_(view, totals) {}

  void Add(const Deopt& deopt, ThreadId thread) {
    const auto [at, is_new] = by_record_.try_emplace(
        {deopt.code, deopt.inlining_id, deopt.position, deopt.kind, deopt.reason});
    if (is_new) at->second = SiteFor(deopt);
    if (at->second != nullptr) at->second->occurrences.push_back({deopt.time, thread});
  }

  std::vector<DeoptSite> Finish() && {
    std::vector<DeoptSite> sites;
    for (auto& [identity, site] : sites_) {
      site.repeats = MostRepeats(site);
      sites.push_back(std::move(site));
    }
    const auto rank = [](const DeoptSite& site) {
      return std::tuple(!site.is_harmless, site.repeats, site.own, site.occurrences.size());
    };
    RankBy(sites, rank);
    return sites;
  }

 private:
  // Finds or adds the site of `deopt`. Returns null if the filter drops it.
  DeoptSite* SiteFor(const Deopt& deopt) {
    DeoptSite site = SiteOfDeopt(sources_, deopt, view_.filter.expand_inlined);
    if (!filter_.Keeps(site.place, site.inlined_into)) return nullptr;
    site.own = filter_.OwnTimeAt(site.place);
    DeoptSite& known = sites_.try_emplace(IdentityOfSite(site), site).first->second;
    if (known.inlined_into != site.inlined_into) known.inlined_into.reset();
    return &known;
  }

  const View& view_;
  SourceReader& sources_;
  EventFilter filter_;
  std::map<decltype(IdentityOfSite({})), DeoptSite> sites_;
  std::map<std::tuple<CodeId, int64_t, StringId, StringId, StringId>, DeoptSite*> by_record_;
};

}  // namespace

bool IsRepeat(const DeoptSite& site, size_t index) {
  if (index == 0 || IsVagueSite(site)) return false;
  const DeoptSite::Occurrence& previous = site.occurrences[index - 1];
  const DeoptSite::Occurrence& next = site.occurrences[index];
  // V8 logs each compiled version of a function that one change invalidates.
  const bool is_same_change = site.kind == "dependency-change" && next.time - previous.time <= 1000;
  return previous.thread == next.thread && !is_same_change;
}

std::vector<DeoptSite> FindDeopts(const View& view, SourceReader& sources,
                                  const TotalsByFunction& totals) {
  DeoptCollector collector(view, sources, totals);
  for (const ViewThread& thread : view.threads) {
    for (const Deopt& deopt : thread.row->deopts) {
      if (view.filter.range.Contains(deopt.time)) collector.Add(deopt, thread.id);
    }
  }
  return std::move(collector).Finish();
}

std::vector<DeoptSite> RepeatedDeopts(const View& view, std::vector<DeoptSite> sites) {
  std::erase_if(sites, [&](const DeoptSite& site) {
    return !site.is_repeat_offender() || Share(site.own, view.total) < site.smallest_share();
  });
  return sites;
}

MissingDeopts WhatDeoptsLack(const View& view) {
  if (view.MergedProfileCount()) return MissingDeopts::kMerged;
  MissingDeopts missing = MissingDeopts::kEngine;
  for (const ViewThread& selected : view.threads) {
    const Thread& thread = *selected.row;
    const int version = thread.v8_version.value_or(0) / 100;
    if (!thread.deopts.empty()) {
      if (!view.profile->strings[thread.deopts.front().kind].empty())
        return MissingDeopts::kNothing;
      missing = MissingDeopts::kDetails;
    } else if (version >= 6) {
      // --prof was enough before V8 9.
      if (version < 9 || thread.logs_deopts) return MissingDeopts::kNothing;
      missing = MissingDeopts::kLogDeoptFlag;
    }
  }
  return missing;
}

}  // namespace tickscope::internal
