#include "source/category.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/text/strings.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

// Whether `text` is digits, a dot and a digit, and then anything: "1.2.0", "2.0.0-rc.1_1".
bool StartsLikeVersion(std::string_view text) {
  return ParseInteger(TakeUntil(text, '.')) && !text.empty() && IsDigit(text.front());
}

// A path in pieces. The last piece is the file's own name, so it never names a package.
class PathPieces {
 public:
  explicit PathPieces(std::string_view file) : path_(file) {
    std::replace(path_.begin(), path_.end(), '\\', '/');
    parts_ = Split(path_, '/');
  }
  PathPieces(const PathPieces&) = delete;
  PathPieces& operator=(const PathPieces&) = delete;

  // The last node_modules folder counts, because npm nests packages and pnpm links them below
  // node_modules/.pnpm.
  std::optional<Package> InNodeModules() const {
    for (size_t i = folder_count(); i-- > 1;) {
      if (parts_[i - 1] != "node_modules") continue;
      const bool is_scoped = parts_[i].starts_with('@') && i + 1 < folder_count();
      Package package = NamedBy(is_scoped ? i + 1 : i);
      package.is_in_node_modules = true;
      return package;
    }
    return std::nullopt;
  }

  // Deno keeps a package in DENO_DIR/npm/REGISTRY/NAME/VERSION. DENO_DIR may have any name.
  // REGISTRY is a host, with "_PORT" if it has one, and then the folders of the registry's URL.
  std::optional<Package> InDenosCache() const {
    for (size_t npm = folder_count(); npm-- > 1;) {
      if (parts_[npm] != "npm") continue;
      const std::string_view host = parts_[npm + 1];
      const bool is_host = Contains(host, ".") || host == "localhost" ||
                           ParseInteger(host.substr(host.rfind('_') + 1));
      if (!is_host && !Contains(parts_[npm - 1], "deno")) continue;
      for (size_t i = npm + 3; i < folder_count(); ++i) {
        if (StartsLikeVersion(parts_[i])) return NamedBy(i - 1);
      }
    }
    return std::nullopt;
  }

  // For a URL. JSR serves a package below @SCOPE/NAME/VERSION, and other registries and the servers
  // that mirror npm serve one below NAME@VERSION.
  std::optional<Package> OnServer() const {
    constexpr size_t kFirstAfterHost = 3;
    for (size_t i = kFirstAfterHost; i < folder_count(); ++i) {
      if (i >= kFirstAfterHost + 2 && parts_[i - 2].starts_with('@') &&
          StartsLikeVersion(parts_[i]))
        return NamedBy(i - 1);
      std::string_view version = parts_[i];
      if (TakeUntil(version, '@').empty()) continue;
      ConsumePrefix(version, "v");
      if (StartsLikeVersion(version) || ParseInteger(version)) {
        Package package = NamedBy(i);
        package.name.resize(package.name.rfind('@'));
        return package;
      }
    }
    return std::nullopt;
  }

 private:
  size_t folder_count() const { return parts_.size() - 1; }

  // The package whose name ends with piece `last`, which must not be the first piece.
  Package NamedBy(size_t last) const {
    const std::string_view first = parts_[parts_[last - 1].starts_with('@') ? last - 1 : last];
    return {std::string(first.data(), parts_[last].data() + parts_[last].size()),
            static_cast<size_t>(first.data() - path_.data())};
  }

  std::string path_;
  std::vector<std::string_view> parts_;  // They point into `path_`.
};

}  // namespace

bool IsRuntimeFile(std::string_view file) {
  if (StartsWithOneOf(file,
                      {"node:", "internal/", "native ", "ext:", "deno:", "bun:", "internal:"}))
    return true;
  // The scripts that browsers and Hermes bring with them.
  if (StartsWithOneOf(file, {"self-hosted", "resource://", "moz-src://", "chrome://",
                             "extensions::", "__InjectedScript", "InternalBytecode.js"}))
    return true;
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

bool IsModuleLoaderFile(std::string_view file) {
  return StartsWithOneOf(file, {"node:internal/modules/", "internal/modules/"}) ||
         file == "module.js" || file == "internal/module.js";
}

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
  const bool is_remote = IsWebUrl(file);
  if (!is_remote && !Contains(file, "node_modules") && !Contains(file, "npm")) return {};
  const PathPieces pieces(is_remote ? WithoutQuery(file) : file);
  if (auto package = pieces.InNodeModules()) return std::move(*package);
  return (is_remote ? pieces.OnServer() : pieces.InDenosCache()).value_or(Package());
}

}  // namespace tickscope::internal
