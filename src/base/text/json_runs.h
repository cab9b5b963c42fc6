#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/text/json_parser.h"

// The quick way through a long list of objects. json_stream.cc uses it for as long as it works, and
// reads all else itself, so errors and odd cases have one home.

namespace tickscope::internal {

// Gets an element, and the number of bytes by which the list has advanced with it.
using RunReader = std::function<void(const rapidjson::Value& element, size_t bytes)>;

struct ParsedRuns {
  size_t bytes = 0;  // From the start of the text to the closing brace of the last element given.
  bool has_stopped_early = false;
};

// `text` starts at the closing brace of an object in a list, and may end anywhere. This parses the
// objects that follow on up to `jobs` threads, and gives them to `read` in order, on any of those
// threads but one at a time. It stops at anything that is not a whole and valid object.
ParsedRuns ParseRunsOfObjects(std::string_view text, unsigned jobs, const RunReader& read);

}  // namespace tickscope::internal
