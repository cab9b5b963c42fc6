#include "source/maps/deno_cache.h"

#include <fmt/core.h>

#include <array>

#include "base/lists.h"
#include "base/text/strings.h"
#include "source/maps/sha256.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

std::string DenoFolder(const Files& files) {
  const std::string caches =
      files.Variable("XDG_CACHE_HOME").value_or(files.Variable("HOME").value_or("") + "/.cache");
  return files.Variable("DENO_DIR").value_or(caches + "/deno");
}

// SCHEME/HOST/DIGEST, where the digest is that of the URL's path and query.
std::string CachedNameOfWebUrl(std::string_view url) {
  url = url.substr(0, url.find('#'));
  const std::string_view scheme = TakeUntil(url, ':');
  ConsumePrefix(url, "//");
  std::string_view authority = TakeUntil(url, '/');
  authority.remove_prefix(authority.rfind('@') + 1);
  std::string host(authority);
  if (const size_t colon = host.rfind(':'); colon != std::string::npos && !host.ends_with(']'))
    host.replace(colon, 1, "_PORT");
  return fmt::format("{}/{}/{}", scheme, host, Sha256Hex(fmt::format("/{}", url)));
}

}  // namespace

bool HasEndingThatDenoTranspiles(std::string_view url) {
  constexpr std::array<std::string_view, 5> kEndings = {".ts", ".tsx", ".mts", ".cts", ".jsx"};
  return AnyOf(kEndings,
               [&](std::string_view ending) { return WithoutQuery(url).ends_with(ending); });
}

std::string PathInDenosCache(std::string_view url, const Files& files) {
  return fmt::format("{}/gen/{}.js", DenoFolder(files),
                     IsWebUrl(url) ? CachedNameOfWebUrl(url) : "file" + PathOrUrl(url));
}

}  // namespace tickscope::internal
