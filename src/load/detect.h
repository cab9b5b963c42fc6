#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace tickscope::internal {

// Whether a line of `text` is a V8 log's record. No line of JSON or of folded stacks is.
bool HoldsV8Record(std::string_view text);

// Where an object, or an array of objects, starts in `head`. Only white space and the warnings that
// `node --prof-process` prints may come before it.
std::optional<size_t> FindJsonStart(std::string_view head);

}  // namespace tickscope::internal
