#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tickscope::internal {

// The URL in the sourceMappingURL comment at the end of a script, as a part of `text`; empty if
// there is none. The time taken follows the URL's length and not the script's.
std::string_view FindMapUrl(std::string_view text, bool is_escaped);

// The contents of a data: URL. Nothing if it is damaged.
std::optional<std::string> DecodeDataUrl(std::string_view url);

}  // namespace tickscope::internal
