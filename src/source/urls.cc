#include "source/urls.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text/strings.h"
#include "source/category.h"

namespace tickscope::internal {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// The length of the URL scheme, colon included, or 0 if there is none. A single letter before the
// colon is a Windows drive, not a scheme.
size_t SchemeLength(std::string_view name) {
  const size_t end = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
  return end != kNowhere && end > 1 && name[end] == ':' ? end + 1 : 0;
}

// The length of the prefix that ".." cannot climb out of: a scheme and host, or a drive.
size_t OriginLength(std::string_view name) {
  const size_t scheme = SchemeLength(name);
  if (scheme == 0) return StartsWithDrive(name) ? 2 : 0;
  if (!name.substr(scheme).starts_with("//")) return scheme;
  return std::min(name.size(), name.find('/', scheme + 2));
}

std::string WithoutDotFolders(std::string_view name) {
  const std::string_view origin = name.substr(0, OriginLength(name));
  const std::string_view path = name.substr(origin.size());
  const bool is_absolute = path.starts_with('/');
  std::vector<std::string_view> parts;
  for (std::string_view part : Split(path, '/')) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (!part.empty() && part != "." && (part != ".." || !is_absolute)) {
      parts.push_back(part);
    }
  }
  return fmt::format("{}{}{}", origin, is_absolute && !parts.empty() ? "/" : "",
                     fmt::join(parts, "/"));
}

// Turns a bundler's URL into a path: "webpack://app/./src/a.ts?1f2e" gives "src/a.ts". Returns
// nothing for any other name.
std::optional<std::string> BundlerPath(std::string_view url) {
  if (!url.starts_with("webpack://") && !url.starts_with("webpack-internal://") &&
      !url.starts_with("turbopack://") && !url.starts_with("rollup://")) {
    return std::nullopt;
  }
  url = WithoutQuery(url);
  // The namespace ("app" above) has a slash in it if it is a scoped package's name, so end it at
  // "/./" or "/../" where there is one.
  const size_t dots = std::min(url.find("/./"), url.find("/../"));
  url.remove_prefix(std::min(url.size(), (dots != kNowhere ? dots : OriginLength(url)) + 1));
  ConsumePrefix(url, "[project]/");
  return WithoutDotFolders(url);
}

}  // namespace

bool StartsWithDrive(std::string_view path) {
  return path.size() > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
}

bool IsWebUrl(std::string_view name) {
  return name.starts_with("https://") || name.starts_with("http://");
}

std::string_view WithoutQuery(std::string_view url) {
  return url.substr(0, url.find_first_of("?#"));
}

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte =
        text[i] == '%' && i + 2 < text.size() ? ParseHex(text.substr(i + 1, 2)) : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text[i];
    if (byte) i += 2;
  }
  return decoded;
}

std::string PathOrUrl(std::string_view name) {
  std::string path(name);
  if (name.starts_with("file:///") || name.starts_with("file://localhost/")) {
    path = PercentDecode(WithoutQuery(name.substr(OriginLength(name))));
    if (StartsWithDrive(path.substr(1))) path.erase(0, 1);
  }
  if (StartsWithDrive(path)) std::replace(path.begin(), path.end(), '\\', '/');
  return path;
}

std::string ReadableName(std::string_view name) {
  return ConsumePrefix(name, "file://") ? PercentDecode(name) : std::string(name);
}

std::string ResolveUrl(std::string_view base, std::string_view reference) {
  if (SchemeLength(reference) != 0) return PathOrUrl(reference);
  std::string relative(reference);
  std::replace(relative.begin(), relative.end(), '\\', '/');
  if (StartsWithDrive(relative)) return WithoutDotFolders(relative);
  const std::string from = PathOrUrl(base);
  const size_t scheme = SchemeLength(from);
  if (relative.starts_with("//"))
    return (scheme == 0 ? "file:" : from.substr(0, scheme)) + relative;
  const std::string_view path = scheme == 0 ? from : WithoutQuery(from);
  const size_t origin = OriginLength(path);
  std::string folder(path.substr(0, relative.starts_with('/') ? origin : path.rfind('/') + 1));
  if (folder.size() < origin) folder = std::string(path) + "/";
  return WithoutDotFolders(folder + relative);
}

std::string ResolveSource(std::string_view map_url, std::string_view source) {
  const auto bundled = BundlerPath(source);
  // Sources are URLs by the standard, but many tools write plain paths; decoding suits both.
  const std::string reference = bundled                     ? *bundled
                                : SchemeLength(source) != 0 ? std::string(source)
                                                            : PercentDecode(source);
  std::string name = bundled ? *bundled : ResolveUrl(map_url, reference);
  if (SchemeLength(name) == 0 && IsRuntimeFile(name)) name.insert(0, "./");
  const std::string map_path = PathOrUrl(map_url);
  const Package package = FindPackage(map_path);
  const std::string folder = map_path.substr(0, package.start + package.name.size());
  if (!package.is_in_node_modules || name.starts_with(folder + "/") ||
      Contains(reference, "node_modules/"))
    return name;
  return folder + WithoutDotFolders("/" + reference.substr(OriginLength(reference)));
}

bool IsNameOfEval(std::string_view name) {
  return name.empty() || (name.ends_with(')') && Contains(BaseName(name), " (eval "));
}

std::optional<std::string> MappedPath(std::string_view name, const SourceOptions& options) {
  const std::string whole = PathOrUrl(name);
  const bool is_url = SchemeLength(whole) != 0;
  std::optional<std::string> path;
  size_t longest = 0;
  for (const PathMapping& mapping : options.path_mappings) {
    std::string from = PathOrUrl(mapping.from);
    if (from.ends_with('/')) from.pop_back();
    std::string_view rest = whole;
    if (from.size() < longest || !ConsumePrefix(rest, from)) continue;
    if (!rest.empty() && !rest.starts_with('/')) continue;
    longest = from.size();
    path = mapping.to + (is_url ? PercentDecode(WithoutQuery(rest)) : std::string(rest));
  }
  return path;
}

std::optional<std::string> LocalPath(std::string_view name, const SourceOptions& options) {
  if (IsNameOfEval(name)) return std::nullopt;
  std::optional<std::string> path = MappedPath(name, options);
  if (std::string whole = PathOrUrl(name); !path && SchemeLength(whole) == 0)
    path = std::move(whole);
  if (path && path->find('\0') != kNowhere) return std::nullopt;
  return path;
}

std::optional<std::string> ReadLocalFile(std::string_view name, const SourceOptions& options) {
  const auto path = LocalPath(name, options);
  return path && options.files != nullptr ? options.files->ReadWhole(*path) : std::nullopt;
}

}  // namespace tickscope::internal
