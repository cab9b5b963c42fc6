#pragma once

#include <cstdint>
#include <iterator>  // The parser needs it, and it must not come under the pragma below.
#include <span>
#include <string>
#include <string_view>

// RapidJSON 1.1 adds to the null pointer of its empty stack, to learn that it must grow.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include "base/error.h"
#include "base/text/json_reader.h"

// What the json_*.cc files share. No other file includes the parser's headers.

namespace tickscope::internal {

struct JsonDocument::Parsed {
  std::string text;  // If the document was parsed in place, its strings point into this.
  rapidjson::Document document;
};

// RapidJSON rejects an escape for half of a surrogate pair, although JSON.stringify writes those.
// This overwrites each with the escape of U+FFFD, which is as long. Unless `text` is the end of the
// input, it stops at an escape that the text may cut short. Returns how many bytes it went through.
size_t ReplaceLoneSurrogates(std::span<char> text, bool is_end);

Error InvalidJson(std::string_view name, uint64_t offset, rapidjson::ParseErrorCode code,
                  bool is_cut_short);

}  // namespace tickscope::internal
