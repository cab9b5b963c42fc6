#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// Tells V8 logs and JSON from other text, before any format in particular is looked for.

namespace tickscope::internal {

// Whether any line of `text` is a record of a V8 log. A line of JSON or of folded stacks never is.
bool HoldsV8Record(std::string_view text);

// The offset in `head` at which a JSON object, or an array of objects, starts. Only white space and
// the warnings that `node --prof-process` prints may come before it.
std::optional<size_t> FindJsonStart(std::string_view head);

}  // namespace tickscope::internal
