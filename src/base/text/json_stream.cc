#include "base/text/json_stream.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <vector>

#include "base/limits.h"
#include "base/text/json_runs.h"

namespace tickscope::internal {

// An Input as one of RapidJSON's streams. A block leaves the input only when it has been parsed.
class JsonBytes {
 public:
  using Ch = char;

  JsonBytes(Input& input, size_t start) : input_(input) { NextBlock(start); }

  char Peek() const { return *at_; }
  char Take() {
    const char c = *at_;
    if (at_ != end_ && ++at_ == end_) NextBlock(end_ - block_.data());
    return c;
  }
  size_t Tell() const { return static_cast<size_t>(offset()); }

  // The parser names these, but calls them only when it parses in place.
  static char* PutBegin() { std::abort(); }
  static void Put(char /*c*/) { std::abort(); }
  static size_t PutEnd(char* /*begin*/) { std::abort(); }

  uint64_t offset() const { return block_offset_ + (at_ - block_.data()); }
  bool has_ended() const { return at_ == end_; }

  std::string_view Ahead(size_t count) {
    const size_t used = at_ - block_.data();
    return input_.Peek(used + count).substr(used);
  }

  // Moves on by some of the bytes that Ahead() has returned.
  void Skip(size_t count) { NextBlock(at_ - block_.data() + count); }

  // As Ahead() and Skip(), within the block. `count` must leave a byte of the block, unless it is
  // 0.
  std::string_view rest_of_block() const { return {at_, end_}; }
  void SkipInBlock(size_t count) { at_ += count; }

  // Leaves some of the bytes that were parsed out of what counts as held in memory.
  void Forget(uint64_t count) { forgotten_ += count; }

 private:
  void NextBlock(size_t used) {
    constexpr size_t kBlockBytes = size_t{64} << 10;
    block_offset_ += used;
    input_.Peek(used);
    input_.Skip(used);
    input_.RefuseToHold(block_offset_ - forgotten_, kMaxParsedBytes);
    block_ = input_.Peek(kBlockBytes);
    at_ = block_.data();
    end_ = at_ + ReplaceLoneSurrogates(block_, block_.size() < kBlockBytes);
  }

  Input& input_;
  std::string block_;
  const char* at_ = nullptr;  // At the end of the input, this points to a zero byte.
  const char* end_ = nullptr;
  uint64_t block_offset_ = 0;
  uint64_t forgotten_ = 0;
};

// Takes the parser's events, and passes each to the lasting document or to that of one element.
class JsonSplitter : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonSplitter> {
 public:
  JsonSplitter(Input& input, size_t start, unsigned jobs,
               const std::function<ElementReader(const JsonList&)>& reader_of)
      : name_(input.name()), bytes_(input, start), jobs_(jobs), reader_of_(reader_of) {}

  StreamedJson Parse() && {
    const rapidjson::ParseResult result =
        rapidjson::Reader().Parse<rapidjson::kParseIterativeFlag>(bytes_, *this);
    if (has_root_) TakeRoot(whole_.parsed_->document);
    if (result && bytes_.has_ended()) return {std::move(whole_), std::nullopt};
    const bool is_cut_short = bytes_.has_ended() && !has_root_;
    const uint64_t offset = bytes_.offset();
    // The parser takes a zero byte for the end of the text.
    const auto code = result ? rapidjson::kParseErrorDocumentRootNotSingular : result.Code();
    return {
        std::move(whole_),
        JsonFault{InvalidJson(name_, offset, code, is_cut_short), offset, is_cut_short,
                  is_cut_short && depth_ == 1 && list_depth_ == 1, std::string(bytes_.Ahead(16))}};
  }

  bool Null() { return Begin(false).Null() && End(); }
  bool Bool(bool value) { return Begin(false).Bool(value) && End(); }
  bool Int(int value) { return Int64(value); }
  bool Uint(unsigned value) { return Int64(value); }
  bool Int64(int64_t value) {
    rapidjson::Document& target = Begin(false);
    if (depth_ != list_depth_) return target.Int64(value) && End();
    Deliver(rapidjson::Value(value));  // Most elements are integers, and those need no document.
    TakeIntegers();
    return true;
  }
  bool Uint64(uint64_t value) { return Begin(false).Uint64(value) && End(); }
  bool Double(double value) { return Begin(false).Double(value) && End(); }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return Begin(false).String(text, size, true) && End();
  }

  bool StartObject() {
    Begin(true).StartObject();
    ++depth_;
    return true;
  }

  bool Key(const char* text, unsigned size, bool /*copy*/) {
    if (depth_ <= kDeepestPath && depth_ <= keys_.size() + 1 && !reader_) {
      keys_.resize(depth_);
      keys_.back().assign(text, size);
    }
    return Target().Key(text, size, true);
  }

  bool EndObject(unsigned members) {
    if (keys_.size() == depth_) keys_.pop_back();
    --depth_;
    if (!Target().EndObject(members) || !End()) return false;
    if (depth_ == list_depth_ && bytes_.offset() >= next_runs_at_) TakeRuns();
    return true;
  }

  bool StartArray() {
    Begin(false).StartArray();
    is_list_new_ = !reader_ && keys_.size() == depth_;
    ++depth_;
    return true;
  }

  bool EndArray(unsigned elements) {
    is_list_new_ = false;
    if (depth_-- == list_depth_) {
      reader_ = nullptr;
      list_depth_ = kNoList;
      elements = 0;
    }
    return Target().EndArray(elements) && End();
  }

 private:
  static constexpr size_t kDeepestPath = 2;
  static constexpr size_t kNoList = SIZE_MAX;
  static constexpr uint64_t kShortestListWithRuns = 64 << 10;

  // Makes the one value that the events have built the document's root.
  static void TakeRoot(rapidjson::Document& document) {
    auto no_more_events = [](rapidjson::Document& /*handler*/) { return true; };
    document.Populate(no_more_events);
  }

  rapidjson::Document& Target() { return reader_ ? element_ : whole_.parsed_->document; }

  // A value starts. Returns the document that it belongs to.
  rapidjson::Document& Begin(bool is_object) {
    if (std::exchange(is_list_new_, false)) {
      std::string path;
      for (const std::string& key : keys_) path.append(&key == keys_.data() ? "" : ".").append(key);
      reader_ = reader_of_({path, is_object});
      list_depth_ = reader_ ? depth_ : kNoList;
      element_start_ = bytes_.offset();
      next_runs_at_ = std::max(next_runs_at_, element_start_ + kShortestListWithRuns);
    }
    return Target();
  }

  // A value is complete.
  bool End() {
    has_root_ = depth_ == 0;
    if (depth_ != list_depth_) return true;
    TakeRoot(element_);
    Deliver(element_);
    element_.SetNull();
    element_memory_.Clear();
    return true;
  }

  void Deliver(const rapidjson::Value& element) {
    if (!reader_(Json(&element))) bytes_.Forget(bytes_.offset() - element_start_);
    element_start_ = bytes_.offset();
  }

  // Takes further elements of the list behind the parser's back. The parser is at the closing brace
  // of one element, and is left at that of a later one.
  void TakeRuns() {
    constexpr size_t kWindowBytes = size_t{4} << 20;
    for (ParsedRuns parsed; !parsed.has_stopped_early && bytes_.Peek() == '}';) {
      next_runs_at_ = bytes_.offset() + kWindowBytes;  // No text is tried twice in vain.
      parsed = ParseRunsOfObjects(bytes_.Ahead(kWindowBytes), jobs_,
                                  [&](const rapidjson::Value& element, size_t size) {
                                    if (!reader_(Json(&element))) bytes_.Forget(size);
                                  });
      bytes_.Skip(parsed.bytes);
      element_start_ = bytes_.offset();
    }
  }

  // As TakeRuns(), for the plain integers that follow one. The parser is at the comma after it, and
  // is left at a later comma.
  void TakeIntegers() {
    const std::string_view text = bytes_.rest_of_block();
    const char* comma = text.data();
    const char* const end = comma + text.size();
    while (end - comma > 2 && *comma == ',') {
      int64_t value = 0;
      const auto [next, error] = std::from_chars(comma + 1, end, value);
      const bool has_leading_zero =
          comma[1] == '-' ? comma[2] == '0' : comma[1] == '0' && next > comma + 2;
      if (error != std::errc() || next == end || *next != ',' || has_leading_zero) break;
      const rapidjson::Value element(value);
      if (!reader_(Json(&element))) bytes_.Forget(next - comma);
      comma = next;
    }
    bytes_.SkipInBlock(comma - text.data());
    element_start_ = bytes_.offset();
  }

  std::string name_;
  JsonBytes bytes_;
  unsigned jobs_;
  const std::function<ElementReader(const JsonList&)>& reader_of_;
  JsonDocument whole_;
  bool has_root_ = false;
  size_t depth_ = 0;               // The objects and lists that are open.
  std::vector<std::string> keys_;  // The current key of each of the outermost open objects.
  bool is_list_new_ = false;       // A list that may be taken is open, and has no element yet.

  ElementReader reader_;
  size_t list_depth_ = kNoList;  // `depth_` between the elements of the list that is being taken.
  uint64_t element_start_ = 0;
  uint64_t next_runs_at_ = 0;
  std::string first_chunk_ = std::string(size_t{64} << 10, '\0');  // Clear() keeps this one.
  rapidjson::MemoryPoolAllocator<> element_memory_{first_chunk_.data(), first_chunk_.size()};
  rapidjson::Document element_{&element_memory_};
};

StreamedJson StreamJson(Input& input, size_t start, unsigned jobs,
                        const std::function<ElementReader(const JsonList&)>& reader_of) {
  return JsonSplitter(input, start, jobs, reader_of).Parse();
}

}  // namespace tickscope::internal
