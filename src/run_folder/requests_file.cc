#include "run_folder/requests_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lists.h"
#include "run_folder/json_lines.h"

namespace tickscope::internal {
namespace {

constexpr JsonLinesFormat kRequestsFormat{"tickscope-requests", 1};

uint32_t SmallNumber(Json value) {
  return static_cast<uint32_t>(std::clamp<int64_t>(value.Integer().value_or(0), 0, INT32_MAX));
}

// No request lasts a month. The limit keeps sums over many of them from overflowing.
Micros RequestDuration(Json value) {
  return std::min<Micros>(ReadMicros(value).value_or(0), Micros{1} << 41);
}

class RequestsReader {
 public:
  explicit RequestsReader(ProfileBuilder& builder) : builder_(builder) {
    for (const ScriptId id : builder.profile().scripts.ids())
      scripts_[builder.profile().scripts[id].url] = id;
  }

  void ReadLine(Json line) {
    if (!file_.zero) file_.zero = ReadMicros(line["zero_us"]);
    ReadRoutes(line["routes"]);
    ReadWork(line["work"]);
    HashMap<int64_t, Request> ended;
    const Json numbers = line["ended"];
    for (size_t i = 0; i + 4 <= numbers.size(); i += 4) {
      const int64_t id = numbers[i].Integer().value_or(0);
      const Micros start = ReadMicros(numbers[i + 2]).value_or(0);
      Request request{SmallNumber(numbers[i + 1]), start, start + RequestDuration(numbers[i + 3])};
      if (request.route >= file_.log.routes.size()) continue;
      TakeWork(id, request);
      file_.log.requests.push_back(request);
      if (line["traced"].size() > 0) ended[id] = request;
    }
    for (size_t i = 0; i < line["traced"].size(); ++i) {
      const Json trace = line["traced"][i];
      if (const auto request = ended.find(trace["request"].Integer().value_or(0));
          request != ended.end())
        file_.log.traces.push_back(ReadTrace(trace, request->second));
    }
  }

  RequestsFile Finish() && {
    file_.log.unfinished = open_.size();
    SortBy(file_.work, &RouteWork::start);
    return std::move(file_);
  }

 private:
  void ReadRoutes(Json names) {
    for (size_t i = 0; i < names.size() && file_.log.routes.size() < kMostRoutes; ++i)
      file_.log.routes.emplace_back(names[i].Text());
  }

  void ReadWork(Json numbers) {
    for (size_t i = 0; i + 3 <= numbers.size(); i += 3) {
      const Micros start = ReadMicros(numbers[i + 1]).value_or(0);
      const int64_t id = numbers[i].Integer().value_or(0);
      // The callback that closes a response goes on for a moment, which may be listed later.
      if (!has_ended_.contains(id))
        open_[id].push_back({start, start + RequestDuration(numbers[i + 2])});
    }
  }

  // A request's route is known only at its end, and then its work can be named.
  void TakeWork(int64_t id, Request& request) {
    has_ended_[id] = true;
    const auto found = open_.find(id);
    if (found == open_.end()) return;
    for (const RouteWork& work : found->second) {
      const Micros length = TimeRange{request.start, request.end}.Overlap(work.start, work.end);
      request.busy = std::min(request.busy + length, request.end - request.start);
      file_.work.push_back({work.start, work.end, request.route});
    }
    open_.erase(found);
  }

  WaitTrace ReadTrace(Json json, const Request& request) {
    WaitTrace trace{request, SmallNumber(json["waits"]), json["cut"].Boolean().value_or(false)};
    for (size_t i = 0; i < json["sites"].size(); ++i) {
      const Json site = json["sites"][i];
      trace.sites.push_back({FrameOfSite(site), SmallNumber(site[6]), SmallNumber(site[7]),
                             RequestDuration(site[8]), std::string(site[9].Text()),
                             RequestDuration(site[10])});
    }
    return trace;
  }

  FrameId FrameOfSite(Json site) {
    const std::string_view name = site[size_t{0}].Text();
    const std::string_view url = site[1].Text();
    const FunctionId function =
        builder_.InternFunction(FunctionKind::kJs, name.empty() ? kAnonymousName : name, url,
                                SmallNumber(site[2]), SmallNumber(site[3]));
    const auto script = scripts_.find(builder_.Intern(url));
    const CodeId code = builder_.InternCode(
        function, Tier::kNone, script == scripts_.end() ? kNo<ScriptId> : script->second);
    return builder_.InternFrame(
        {.code = code, .line = SmallNumber(site[4]), .column = SmallNumber(site[5])});
  }

  ProfileBuilder& builder_;
  HashMap<StringId, ScriptId> scripts_;
  RequestsFile file_;
  HashMap<int64_t, std::vector<RouteWork>> open_;  // By the request's id.
  HashMap<int64_t, bool> has_ended_;
};

}  // namespace

std::string RequestsFileName(const LoopMark& mark) {
  return fmt::format("{}-{}.jsonl", kRequestsFormat.name, mark.name.substr(kLoopMarkPrefix.size()));
}

std::optional<RequestsFile> ParseRequestsFile(std::string_view text, const std::string& path,
                                              ProfileBuilder& builder, Notes& notes) {
  RequestsReader reader(builder);
  Notes damage;
  // A damaged line may have named a route, and the numbers of all later routes would be off.
  const bool has_header = ForEachJsonLine(text, kRequestsFormat, path, damage, [&](Json line) {
    if (damage.all().empty()) reader.ReadLine(line);
  });
  if (!has_header && !text.empty()) damage.Add("no-header", "", {path, 1});
  if (!damage.all().empty()) {
    notes.Add("damaged-requests-file", "damaged; the requests from here on are left out",
              {path, damage.all().front().line});
  }
  return has_header ? std::optional(std::move(reader).Finish()) : std::nullopt;
}

}  // namespace tickscope::internal
