#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/io/input.h"
#include "base/text/json_reader.h"

// Parses JSON while it is read. The caller can take the elements of long lists one at a time, so
// that a file need not fit in memory.

namespace tickscope::internal {

// A list that is the root, a member of the root, or a member of such a member.
struct JsonList {
  std::string_view path;  // "", "samples" or "profile.samples".
  bool starts_with_object = false;
};

// Gets one element, which is valid only during the call. Returns whether it keeps what the element
// holds, which then counts towards the limits on memory.
using ElementReader = std::function<bool(Json)>;

// Why the text is not valid JSON.
struct JsonFault {
  Error error;
  uint64_t offset = 0;
  bool is_cut_short = false;
  bool lacks_only_bracket = false;  // The root is a list, and the text ends between its elements.
  std::string next_text;            // A few bytes from the place of the fault.
};

struct StreamedJson {
  // The lists that were taken are empty here. The root is null if a fault came before its end.
  JsonDocument document;
  std::optional<JsonFault> fault;
};

// The JSON starts at offset `start` of the input. `reader_of` returns an empty function to leave a
// list in the document. After a fault, the input still holds the block in which it was found.
// With more than one job, the readers may be called on other threads, but never at once.
// Throws Error if what is kept passes the limits of base/limits.h.
StreamedJson StreamJson(Input& input, size_t start, unsigned jobs,
                        const std::function<ElementReader(const JsonList&)>& reader_of);

}  // namespace tickscope::internal
