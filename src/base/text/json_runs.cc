#include "base/text/json_runs.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/turns.h"

namespace tickscope::internal {
namespace {

constexpr size_t kRunBytes = size_t{192} << 10;

// A document that refuses deep nesting, so that the recursive parser, which is the faster one, can
// be used on any input.
class ShallowDocument : public rapidjson::Document {
 public:
  using rapidjson::Document::Document;

  bool StartObject() { return ++depth_ < kDeepest && rapidjson::Document::StartObject(); }
  bool StartArray() { return ++depth_ < kDeepest && rapidjson::Document::StartArray(); }
  bool EndObject(unsigned count) { return depth_-- > 0 && rapidjson::Document::EndObject(count); }
  bool EndArray(unsigned count) { return depth_-- > 0 && rapidjson::Document::EndArray(count); }

 private:
  static constexpr int kDeepest = 32;
  int depth_ = 0;
};

// A piece of a list, from just after one element to just after a later one, and its elements.
class ElementRun {
 public:
  explicit ElementRun(std::string_view text) : text_(text) {
    ReplaceLoneSurrogates(text_, true);
    rapidjson::InsituStringStream stream(text_.data());
    ShallowDocument document(&memory_);
    rapidjson::Reader reader;
    bool is_parsed = true;
    auto parse = [&](rapidjson::Document& /*document*/) {
      constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseStopWhenDoneFlag;
      return is_parsed = !reader.Parse<kFlags>(stream, document).IsError();
    };
    const auto next_is = [&](char wanted) {
      rapidjson::SkipWhitespace(stream);
      return stream.Peek() == wanted;
    };
    while (next_is(',') && stream.Take() != 0 && next_is('{')) {
      document.Populate(parse);
      if (!is_parsed) break;
      elements_.emplace_back().Swap(document);
      ends_.push_back(stream.Tell());
    }
  }

  // Returns how many bytes the elements took.
  size_t GiveTo(const RunReader& read) const {
    size_t at = 0;
    for (size_t i = 0; i < ends_.size(); at = ends_[i++]) read(elements_[i], ends_[i] - at);
    return at;
  }

 private:
  std::string text_;
  rapidjson::MemoryPoolAllocator<> memory_;
  std::vector<rapidjson::Value> elements_;
  std::vector<size_t> ends_;
};

// Guesses where elements end, by looking for the text between the first two, up to the first key:
// `},{"id":`. A wrong guess does no harm. The run before it then ends in an unfinished element, and
// nothing after that is used.
std::vector<std::string_view> CutIntoRuns(std::string_view text) {
  constexpr size_t kLongestJoint = 64;
  const size_t colon = text.substr(0, kLongestJoint).find(':');
  std::vector<std::string_view> runs;
  for (size_t start = 1; colon != std::string_view::npos;) {
    const size_t brace = text.find(text.substr(0, colon + 1), start + kRunBytes);
    if (brace == std::string_view::npos) break;
    runs.push_back(text.substr(start, brace + 1 - start));
    start = brace + 1;
  }
  return runs;
}

}  // namespace

ParsedRuns ParseRunsOfObjects(std::string_view text, unsigned jobs, const RunReader& read) {
  constexpr unsigned kMostJobs = 4;  // Beyond these, `read` is the limit.
  const std::vector<std::string_view> runs = CutIntoRuns(text);
  ParsedRuns parsed{.has_stopped_early = runs.empty()};
  RunInTurns(runs.size(), std::clamp(jobs, 1U, kMostJobs), [&](size_t i, const Turn& turn) {
    const ElementRun run(runs[i]);
    turn.Await();
    if (parsed.has_stopped_early) return;
    const size_t bytes = run.GiveTo(read);
    parsed.bytes += bytes;
    parsed.has_stopped_early = bytes != runs[i].size();
  });
  return parsed;
}

}  // namespace tickscope::internal
