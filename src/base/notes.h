#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickscope::internal {

// Where in an input something was found. Either part may be absent.
struct Place {
  std::string_view file;
  uint64_t line = 0;
};

// A problem that did not stop the work. Its text and place are those of the first occurrence.
struct Note {
  std::string kind;
  std::string text;
  std::string file;
  uint64_t line = 0;
  uint64_t count = 0;
};

// Collects notes, one per kind, in order of first occurrence. Not thread-safe.
class Notes {
 public:
  // `kind` is a stable slug such as "damaged-record"; `text` gives the cause and the remedy.
  void Add(std::string_view kind, std::string_view text, Place place = {}, uint64_t count = 1);

  const Note* Find(std::string_view kind) const;
  const std::vector<Note>& all() const { return notes_; }

 private:
  std::vector<Note> notes_;
};

// "v8.log:12: text (3 times)". The result may hold control characters from the input.
std::string Describe(const Note& note);

}  // namespace tickscope::internal
