#include "symbols/module_paths.h"

#include <algorithm>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

constexpr std::string_view kDeletedSuffix = " (deleted)";

// "C:\app\node.exe" becomes "/app/node.exe".
std::string AsPosixPath(std::string_view path) {
  ConsumePrefix(path, R"(\\?\)");
  if (path.size() >= 2 && path[1] == ':') path.remove_prefix(2);
  std::string posix(path);
  std::replace(posix.begin(), posix.end(), '\\', '/');
  return posix;
}

}  // namespace

bool IsPseudoPath(std::string_view path) {
  if (path.empty() || path.starts_with('[') || path.starts_with("/memfd:") ||
      path.starts_with("/dev/zero") || path.starts_with("/anon_hugepage")) {
    return true;
  }
  const std::string_view first = TakeUntil(path, '-');
  return ParseHex(first) && ParseHex(path);
}

bool IsDeletedPath(std::string_view path) { return path.ends_with(kDeletedSuffix); }

std::vector<std::string> CandidatePaths(std::string_view path, const BinarySearchPaths& search) {
  const bool is_deleted = IsDeletedPath(path);
  if (is_deleted) path.remove_suffix(kDeletedSuffix.size());
  if (path.ends_with(".apk") && !search.apk_library.empty()) {
    // As in `node --prof-process`, the path of --apk-embedded-library may be relative to --target.
    std::vector<std::string> paths = CandidatePaths(search.apk_library, {search.target_root});
    paths.insert(paths.begin(), search.apk_library);
    return paths;
  }
  std::vector<std::string> paths;
  if (auto moved = search.relocate ? search.relocate(path) : std::nullopt)
    paths.push_back(std::move(*moved));
  if (search.target_root.empty()) {
    // A file that now has a deleted binary's name is most likely a newer build. It could fit the
    // logged range and give wrong names, so it is not tried.
    if (!is_deleted) paths.emplace_back(path);
    return paths;
  }
  for (const std::string& tail :
       {std::string(path), AsPosixPath(path), std::string(BaseName(path))}) {
    for (const char* slash : {"", "/"}) paths.push_back(search.target_root + slash + tail);
  }
  return paths;
}

}  // namespace tickscope::internal
