#include "analysis/app/import_statements.h"

#include <re2/re2.h>

#include "base/text/strings.h"
#include "source/category.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

std::string PathWithoutEnding(std::string_view path) {
  for (const std::string_view ending :
       {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}) {
    if (path.ends_with(ending)) return std::string(path.substr(0, path.size() - ending.size()));
  }
  return std::string(path);
}

}  // namespace

// A CommonJS file can only call import(), which is not looked for in dependencies: they are many.
ImportStatements::ImportStatements(const Profile& profile) {
  for (const ScriptId id : profile.scripts.ids()) {
    const std::string_view url = profile.strings[profile.scripts[id].url];
    orders_.try_emplace(PathOrUrl(url), Index(id));
    if (url.starts_with("file:") || CategoryOfFunction(FunctionKind::kJs, url) == Category::kApp)
      ReadScript(Index(id), url, SourceText(profile, id));
  }
}

void ImportStatements::ReadScript(size_t order, std::string_view url, std::string_view text) {
  static const RE2 statement(R"re(\b(?:from|import)\s*\(?\s*["']([^"'\n]+)["'])re", RE2::Latin1);
  re2::StringPiece rest(text.data(), text.size());
  for (std::string specifier; RE2::FindAndConsume(&rest, statement, &specifier);) {
    if (StartsWithOneOf(specifier, {".", "/", "file:"})) {
      by_path_.try_emplace(PathWithoutEnding(ResolveUrl(url, specifier)), Statement{order, url});
    } else {
      const std::string package = PackageOf("/node_modules/" + specifier + "/");
      by_package_[package].push_back(
          {order, url, PathWithoutEnding(specifier.substr(package.size()))});
    }
  }
}

std::string_view ImportStatements::ImporterOf(std::string_view url) const {
  const std::string path = PathOrUrl(url);
  const auto loaded = orders_.find(path);
  const size_t order = loaded == orders_.end() ? SIZE_MAX : loaded->second;
  std::string stem = PathWithoutEnding(path);
  for (const std::string& name :
       {stem, stem.ends_with("/index") ? stem.substr(0, stem.size() - 6) : stem}) {
    const auto found = by_path_.find(name);
    if (found != by_path_.end() && found->second.order < order) return found->second.script;
  }
  // A package's own table says which file a name leads to, and the profile does not have that. So a
  // statement that spells a part of the file's path is preferred to one that names only the
  // package.
  const auto statements = by_package_.find(PackageOf(path));
  if (statements == by_package_.end() || statements->first.empty()) return {};
  const Statement* best = nullptr;
  for (const Statement& row : statements->second) {
    if (row.order < order && Contains(stem, row.path_in_package) &&
        (best == nullptr || row.path_in_package.size() > best->path_in_package.size()))
      best = &row;
  }
  return best == nullptr ? std::string_view() : best->script;
}

}  // namespace tickscope::internal
