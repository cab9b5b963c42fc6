#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "source/source_options.h"

namespace tickscope::internal {

// Profiles and source maps name files by path, of any system, or by URL.

std::string PercentDecode(std::string_view text);

// A file: URL as a path, and a Windows path with forward slashes. Anything else is left as it is.
std::string PathOrUrl(std::string_view name);

// What `reference` means in a file called `base`, in the form of PathOrUrl().
std::string ResolveUrl(std::string_view base, std::string_view reference);

// The name to show for a source that the map at `map_url` lists. Bundlers' made-up URLs become
// paths from the project's root, and the sources of an installed package stay inside it.
std::string ResolveSource(std::string_view map_url, std::string_view source);

// Where the file is on this machine, after the longest mapping that applies. Nothing for other
// URLs than file: ones, unless a mapping makes them local.
std::optional<std::string> LocalPath(std::string_view name, const SourceOptions& options);

// Nothing unless the name leads to a local, regular file of a size that a script can have.
std::optional<std::string> ReadLocalFile(std::string_view name, const SourceOptions& options);

}  // namespace tickscope::internal
