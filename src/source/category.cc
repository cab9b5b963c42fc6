#include "source/category.h"

#include <algorithm>

#include "base/text/strings.h"

namespace tickscope::internal {
namespace {

// Whether `file` is one of the runtime's built-in modules. Most have a prefix such as "node:", but
// before Node 16, and in V8 itself, some have bare names such as "fs.js".
bool IsRuntimeFile(std::string_view file) {
  for (std::string_view prefix :
       {"node:", "internal/", "native ", "ext:", "deno:", "bun:", "internal:"}) {
    if (file.starts_with(prefix)) return true;
  }
  constexpr std::string_view kOldModules =
      " _http_agent _http_client _http_common _http_incoming _http_outgoing _http_server "
      "_stream_duplex _stream_readable "
      "_stream_transform _stream_writable _tls_common _tls_wrap assert async_hooks bootstrap_node "
      "buffer child_process cluster "
      "console crypto dgram dns events fs http https module net node os path querystring stream "
      "string_decoder timers tls tty "
      "url util vm zlib ";
  if (!file.ends_with(".js") || file.size() > 24) return false;
  return Contains(kOldModules, " " + std::string(file.substr(0, file.size() - 3)) + " ");
}

}  // namespace

Category CategoryOfFunction(FunctionKind kind, std::string_view file) {
  switch (kind) {
    case FunctionKind::kJs:
      if (IsRuntimeFile(file)) return Category::kRuntime;
      return PackageOf(file).empty() ? Category::kApp : Category::kDependency;
    case FunctionKind::kWasm:
      return Category::kWasm;
    case FunctionKind::kRegExp:
      return Category::kRegExp;
    case FunctionKind::kUnknown:
    case FunctionKind::kMarker:
      return Category::kUnknown;
    default:
      return Category::kNative;
  }
}

Package FindPackage(std::string_view file) {
  if (!Contains(file, "node_modules") && !Contains(file, "npm")) return {};
  std::string path(file);
  std::replace(path.begin(), path.end(), '\\', '/');
  const std::vector<std::string_view> parts = Split(path, '/');
  // Search from the end for the last node_modules folder, because npm nests packages and pnpm links
  // them below node_modules/.pnpm. Deno keeps packages in deno/npm/REGISTRY/ instead.
  for (size_t i = parts.size() - 1; i-- > 1;) {
    const bool in_deno_cache = i >= 3 && parts[i - 3] == "deno" && parts[i - 2] == "npm";
    if (parts[i - 1] != "node_modules" && !in_deno_cache) continue;
    const bool scoped = parts[i].starts_with('@') && i + 2 < parts.size();
    std::string name(parts[i]);
    if (scoped) name.append("/").append(parts[i + 1]);
    return {std::move(name), static_cast<size_t>(parts[i].data() - path.data()),
            parts[i - 1] == "node_modules"};
  }
  return {};
}

}  // namespace tickscope::internal
