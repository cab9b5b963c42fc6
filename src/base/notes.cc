#include "base/notes.h"

#include <fmt/core.h>

namespace tickscope::internal {

void Notes::Add(std::string_view kind, std::string_view text, Place place, uint64_t count) {
  for (Note& note : notes_) {
    if (note.kind == kind) {
      note.count += count;
      return;
    }
  }
  notes_.push_back(
      {std::string(kind), std::string(text), std::string(place.file), place.line, count});
}

const Note* Notes::Find(std::string_view kind) const {
  for (const Note& note : notes_) {
    if (note.kind == kind) return &note;
  }
  return nullptr;
}

std::string Describe(const Note& note) {
  std::string line = note.file;
  if (note.line != 0) line += fmt::format(":{}", note.line);
  if (!line.empty()) line += ": ";
  line += note.text;
  if (note.count > 1) line += fmt::format(" ({} times)", note.count);
  return line;
}

}  // namespace tickscope::internal
