#include "import/trace/traced_profiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/lists.h"

namespace tickscope::internal {
namespace {

std::string IdOfTraceEvent(Json event) {
  const Json id = event["id"].is_absent() ? event["id2"]["local"] : event["id"];
  return id.Integer() ? std::to_string(*id.Integer()) : std::string(id.Text());
}

double LengthOf(const CpuprofileData& data) {
  return std::accumulate(data.steps.begin(), data.steps.end(), 0.0);
}

// A page can start the profiler too, and console.profile() does, while the trace's own is running.
// Counting both would double the time. As DevTools does, this prefers the trace's own.
void DropConcurrentProfiles(std::vector<TracedProfile>& profiles, const Origin& origin) {
  SortBy(profiles, [](const TracedProfile& profile) {
    return std::tuple(profile.source != "Internal", profile.source == "SelfProfiling",
                      -std::ssize(profile.data.samples));
  });
  std::map<TraceThreadId, std::map<double, double>> kept_ends;  // By thread, then by start.
  std::vector<TracedProfile> kept;
  for (TracedProfile& profile : profiles) {
    const auto start = static_cast<double>(profile.start);
    const double end = start + std::max(0.0, LengthOf(profile.data));
    std::map<double, double>& ends = kept_ends[profile.thread];
    const auto later = ends.lower_bound(end);
    if (later != ends.begin() && std::prev(later)->second > start) {
      origin.Note("second-profile",
                  "two profilers sampled one thread at the same time; only one of them was read");
      continue;
    }
    ends[start] = end;
    kept.push_back(std::move(profile));
  }
  profiles = std::move(kept);
}

}  // namespace

bool TracedProfiles::Add(Json event) {
  const std::string_view name = event["name"].Text();
  if (name != "Profile" && name != "ProfileChunk" && name != "CpuProfile") return false;
  const Json data = event["args"]["data"];
  const Json profile = data["cpuProfile"];
  const bool is_whole = name == "CpuProfile";
  // A program can give its own events these names, through console.time() or performance.mark().
  if (is_whole ? !profile.is_object()
               : event["ph"].Text() != "P" && !data["startTime"].Number() && !profile.is_object())
    return false;
  const Micros time = TimeFrom(event["ts"].Number()).value_or(0);
  Part part{time, name != "ProfileChunk"};
  part.profile = {ThreadOfTraceEvent(event),
                  TimeFrom((is_whole ? profile : data)["startTime"].Number()).value_or(time),
                  std::string(data["source"].Text())};
  part.profile.data.AddLists(profile, is_whole ? profile : data, frames_);
  parts_[{part.profile.thread.first, IdOfTraceEvent(event)}].push_back(std::move(part));
  return true;
}

// An id may be used again once its profile has ended.
void TracedProfiles::Join(std::vector<Part> parts, std::vector<TracedProfile>& profiles,
                          const Origin& origin) {
  SortBy(parts, [](const Part& part) { return std::pair(part.time, !part.is_start); });
  for (Part& part : parts) {
    CpuprofileData data = std::exchange(part.profile.data, {});
    if (data.samples.size() != data.steps.size()) {
      origin.NoteDamage(fmt::format("the event at ts {}", part.time),
                        "its samples and timeDeltas differ in number", "the surplus was skipped");
      data.samples.resize(std::min(data.samples.size(), data.steps.size()));
      data.steps.resize(data.samples.size());
    }
    if (part.is_start || &part == parts.data()) {
      // If the start is lost, then the first chunk was written when its last sample had been taken.
      if (!part.is_start) part.profile.start -= TimeFrom(LengthOf(data)).value_or(0);
      profiles.push_back(std::move(part.profile));
    }
    profiles.back().data.Append(data);
  }
}

std::vector<TracedProfile> TracedProfiles::Take(const Origin& origin) {
  std::vector<TracedProfile> profiles;
  for (auto& [id, parts] : parts_) Join(std::move(parts), profiles, origin);
  std::erase_if(profiles, [](const TracedProfile& row) { return row.data.samples.empty(); });
  DropConcurrentProfiles(profiles, origin);
  SortBy(profiles, [](const TracedProfile& row) { return std::pair(row.start, row.thread); });
  return profiles;
}

}  // namespace tickscope::internal
