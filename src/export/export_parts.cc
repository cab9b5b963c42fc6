#include "export/export_parts.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text/json_writer.h"
#include "base/text/strings.h"

namespace tickscope::internal {

std::string ThreadTitle(const ViewThread& thread) {
  const std::string_view name = thread.row->name;
  return fmt::format("thread {}: {}", Index(thread.id),
                     name.empty() ? BaseName(thread.row->input) : name);
}

void RequireTime(const View& view, std::string_view format) {
  if (view.measure.is_time()) return;
  throw Error(
      "{}: it measures {}, and a {} can hold only time; export it as pprof, "
      "speedscope, folded or ndjson",
      view.profile->threads[ThreadId{0}].input, view.measure.name, format);
}

std::string JsonString(std::string_view text) {
  StringSink sink;
  WriteJsonString(text, sink);
  return sink.text();
}

std::string JsonCountOrNull(uint64_t count) { return count == 0 ? "null" : std::to_string(count); }

std::string_view PathSpeller::Spell(PathId path) {
  size_t kept = spelling_.size();
  cursor_.MoveTo(
      path,
      [&](PathId /*left*/) {
        kept = starts_.back();
        starts_.pop_back();
      },
      [&](PathId entered) {
        starts_.push_back(kept);
        spelling_.resize(kept);
        spelling_ += texts_[view_.FunctionIdAt(entered)];
        kept = spelling_.size();
      });
  spelling_.resize(kept);
  return {spelling_.data() + 1, kept - 1};
}

}  // namespace tickscope::internal
