#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "source/source_options.h"

namespace tickscope::internal {

// Converts between the ways in which profiles and source maps name files: POSIX paths, Windows
// paths and URLs.

// Whether `name` is an http: or https: URL.
bool IsWebUrl(std::string_view name);

// The URL without its query and its fragment.
std::string_view WithoutQuery(std::string_view url);

std::string PercentDecode(std::string_view text);

// Normalises a name: a file: URL becomes a path, and a Windows path gets forward slashes. Any other
// name is returned unchanged.
std::string PathOrUrl(std::string_view name);

// Spells a name as a person would type it: a file: URL, which is how an engine names an ES module,
// loses its scheme and its percent escapes. Unlike PathOrUrl(), this keeps a query.
std::string ReadableName(std::string_view name);

// Resolves `reference` relative to the file `base`. The result is normalised as by PathOrUrl().
std::string ResolveUrl(std::string_view base, std::string_view reference);

// Returns the name to show for a source that the map at `map_url` lists. A bundler's own URL, such
// as webpack://..., becomes a path from the project's root. The sources of an installed package are
// kept inside its folder, so that they still count for that package. A relative path that could be
// taken for a module of the runtime, such as util.js, starts with "./".
std::string ResolveSource(std::string_view map_url, std::string_view source);

// Whether `name` stands for code that was made at run time and has no file. Such a name is empty,
// or is that of the file which made the code, followed by " (eval TAG)".
bool IsNameOfEval(std::string_view name);

// Applies the longest matching --path-map. Returns nothing if none matches.
std::optional<std::string> MappedPath(std::string_view name, const SourceOptions& options);

// Returns the file's path on this machine, which is MappedPath() if there is one. Returns
// nothing for an eval, or for a URL other than a file: URL unless a mapping makes it local.
std::optional<std::string> LocalPath(std::string_view name, const SourceOptions& options);

// Reads the file at LocalPath(). Returns nothing if it is missing, is not a regular file, or is too
// large to be a script.
std::optional<std::string> ReadLocalFile(std::string_view name, const SourceOptions& options);

// Whether it is an absolute path of Windows, such as "C:/app".
bool StartsWithDrive(std::string_view path);

}  // namespace tickscope::internal
