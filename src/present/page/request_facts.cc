#include <map>

#include "base/text/unicode.h"
#include "present/page/facts.h"
#include "view/source_notes.h"

namespace tickscope::internal {
namespace {

// Numbers the routes that the view selects, from 0 and in order of their names.
std::map<std::string_view, int64_t> NumberRoutes(const View& view) {
  std::map<std::string_view, int64_t> numbers;
  for (const ViewThread& thread : view.threads) {
    const std::optional<RequestLog>& log = thread.row->request_log;
    for (size_t i = 0; log && i < log->routes.size(); ++i) {
      if (thread.selects_route[i + 1]) numbers[log->routes[i]] = 0;
    }
  }
  int64_t next = 0;
  for (auto& [name, number] : numbers) number = next++;
  return numbers;
}

}  // namespace

void WritePageRequests(const View& view, PageColumns& columns, PageCaveats& caveats,
                       JsonWriter& json) {
  json.Key("routes");
  if (!view.AnyThread([](const Thread& thread) { return thread.request_log.has_value(); })) {
    json.Null();
    return;
  }
  const std::map<std::string_view, int64_t> numbers = NumberRoutes(view);
  json.BeginArray();
  for (const auto& [name, number] : numbers) json.Value(Printable(name));
  json.EndArray();

  PageColumn& of_samples = columns["sampleRoute"];
  PageColumn& routes = columns["requestRoute"];
  PageColumn& threads = columns["requestThread"];
  PageColumn& ends = columns["requestEnd"];
  PageColumn& latencies = columns["requestLatency"];
  PageColumn& busy = columns["requestBusy"];
  for (const ViewThread& thread : view.threads) {
    const std::optional<RequestLog>& log = thread.row->request_log;
    for (const ViewSample& sample : thread.samples)
      of_samples.Add(sample.row->route == 0 ? -1 : numbers.at(log->routes[sample.row->route - 1]));
    if (!log) continue;
    for (const Request& request : log->requests) {
      if (!view.Selects(thread, request)) continue;
      routes.Add(numbers.at(log->routes[request.route]));
      threads.Add(Index(thread.id));
      ends.AddDelta(request.end);
      latencies.Add(request.end - request.start);
      busy.Add(request.busy);
    }
  }
  Notes notes;
  NoteInexactRoutes(view, notes);
  for (const Note& note : notes.all()) caveats["routes"].push_back("Routes: " + note.text + ".");
}

}  // namespace tickscope::internal
