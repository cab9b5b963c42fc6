#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tickscope::internal {

// Returns the URL in the sourceMappingURL comment at the end of a script, as a view into `text`, or
// an empty view if there is none. `is_escaped` says that `text` has the escapes of a V8 log. The
// cost depends on the length of the URL, not on that of the script.
std::string_view FindMapUrl(std::string_view text, bool is_escaped);

// The contents of a data: URL. Nothing if it is damaged.
std::optional<std::string> DecodeDataUrl(std::string_view url);

}  // namespace tickscope::internal
