#include "analysis/diff/match_files.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/lists.h"
#include "base/text/strings.h"
#include "source/category.h"

namespace tickscope::internal {
namespace {

// At most this many trailing components of two paths are compared.
constexpr size_t kDeepestEnding = 32;

// A script's path, prepared for matching. A "depth" is a number of trailing path components: the
// ending of /a/b/c.js at depth 2 is /b/c.js.
struct ScriptPath {
  std::string_view recorded;                             // The path as the profile has it.
  const std::vector<std::string_view>* names = nullptr;  // The names of its sampled functions.
  std::string plain;       // The normalised path, which starts with a slash.
  std::string owner;       // The package, "node:" for the runtime, or empty for the app.
  size_t least_depth = 1;  // The shortest ending that may match: its whole path within a package.
  bool is_paired = false;

  // The last `depth` components, with the slash before them. Empty if the path has fewer.
  std::string_view Ending(size_t depth) const {
    size_t at = plain.size();
    for (; depth > 0; --depth) {
      if (at == 0) return {};
      at = plain.rfind('/', at - 1);
    }
    return std::string_view{plain}.substr(at);
  }
  // The rest of the path before that ending, with a final slash.
  std::string FolderAbove(size_t depth) const {
    return plain.substr(0, plain.size() - Ending(depth).size() + 1);
  }
};

size_t CountSlashes(std::string_view path) { return std::count(path.begin(), path.end(), '/'); }

ScriptPath ParseScriptPath(std::string_view recorded, const std::vector<std::string_view>& names) {
  std::string_view path = recorded;
  const bool is_runtime = CategoryOfFunction(FunctionKind::kJs, path) == Category::kRuntime;
  if (is_runtime) {
    ConsumePrefix(path, "node:");
    if (path.ends_with(".js")) path.remove_suffix(3);
  } else if (Contains(path, "://")) {
    path = path.substr(0, path.find('?'));
    ConsumePrefix(path, "file://");
  }
  ConsumePrefix(path, "/");
  ScriptPath script{recorded, &names, "/" + std::string(path),
                    is_runtime ? "node:" : PackageOf(recorded)};
  std::replace(script.plain.begin(), script.plain.end(), '\\', '/');
  if (is_runtime) {
    script.least_depth = CountSlashes(script.plain);
  } else if (!script.owner.empty()) {
    const size_t at = script.plain.rfind("/" + script.owner + "/");
    if (at == std::string::npos) return script;
    const auto inside = std::string_view{script.plain}.substr(at + script.owner.size() + 1);
    // Deno's cache has a folder for each version below the package's.
    const bool has_version = !Contains(script.plain, "/node_modules/");
    script.least_depth = std::max<size_t>(1, CountSlashes(inside) - (has_version ? 1 : 0));
  }
  return script;
}

// The distinct names in each file that is still unpaired, without that of anonymous functions.
std::vector<std::set<std::string_view>> NamesOfUnpaired(const std::vector<ScriptPath>& scripts) {
  std::vector<std::set<std::string_view>> names(scripts.size());
  for (size_t i = 0; i < scripts.size(); ++i) {
    if (!scripts[i].is_paired) names[i].insert(scripts[i].names->begin(), scripts[i].names->end());
    names[i].erase(kAnonymousName);
  }
  return names;
}

// Pairs files in several passes, from the most certain rule to the least. Each pass considers only
// the files that are still unpaired.
class FileMatcher {
 public:
  FileMatcher(const SampledFiles& from, const SampledFiles& to) {
    for (const auto& [path, names] : from) from_.push_back(ParseScriptPath(path, names));
    for (const auto& [path, names] : to) to_.push_back(ParseScriptPath(path, names));
  }

  // Both lists are sorted by path, so one merging pass finds the equal ones.
  void PairEqualPaths() {
    auto other = to_.begin();
    for (ScriptPath& script : from_) {
      while (other != to_.end() && other->recorded < script.recorded) ++other;
      if (other != to_.end() && other->recorded == script.recorded) Pair(script, *other, 1);
    }
  }

  // Pairs two files of one owner if they end in the same `depth` components, and no other unpaired
  // file on either side does.
  void PairEqualEndings(size_t depth) {
    using Rivals = std::array<std::vector<ScriptPath*>, 2>;
    std::map<std::pair<std::string_view, std::string_view>, Rivals> groups;
    for (const size_t side : {0, 1}) {
      for (ScriptPath& script : side == 0 ? from_ : to_) {
        if (script.is_paired || depth < script.least_depth) continue;
        if (const std::string_view ending = script.Ending(depth); !ending.empty())
          groups[{script.owner, ending}][side].push_back(&script);
      }
    }
    for (const auto& [key, rivals] : groups) {
      if (rivals[0].size() == 1 && rivals[1].size() == 1 &&
          !AreElsewhereInCheckout(*rivals[0][0], *rivals[1][0], depth))
        Pair(*rivals[0][0], *rivals[1][0], depth);
    }
  }

  // Pairs files of one owner by their function names, starting with those that share the most. They
  // must share half of the names of the file that has fewer or, if they share only one, half of the
  // names of both. A name that many files have is no evidence, and is not counted.
  void PairRenamed() {
    std::map<std::pair<std::string_view, std::string_view>, std::vector<size_t>> holders;
    const auto from_names = NamesOfUnpaired(from_);
    const auto to_names = NamesOfUnpaired(to_);
    for (size_t j = 0; j < to_.size(); ++j) {
      for (std::string_view name : to_names[j]) holders[{to_[j].owner, name}].push_back(j);
    }
    std::vector<std::tuple<int64_t, size_t, size_t>> candidates;
    for (size_t i = 0; i < from_.size(); ++i) {
      std::map<size_t, size_t> shared_names;
      for (std::string_view name : from_names[i]) {
        const std::vector<size_t>& files = holders[{from_[i].owner, name}];
        constexpr size_t kTooCommon = 8;
        if (files.size() >= kTooCommon) continue;
        for (const size_t j : files) ++shared_names[j];
      }
      for (const auto& [j, shared] : shared_names) {
        const auto [fewer, more] = std::minmax({from_names[i].size(), to_names[j].size()});
        if (2 * shared >= (shared == 1 ? more : fewer))
          candidates.emplace_back(-static_cast<int64_t>(shared), i, j);
      }
    }
    std::sort(candidates.begin(), candidates.end());
    for (const auto& [rank, i, j] : candidates) {
      if (!from_[i].is_paired && !to_[j].is_paired) Pair(from_[i], to_[j], 1);
    }
  }

  // If the app has just one script on each side, pairs them whatever their names, so that slow.js
  // can be compared with fast.js.
  void PairOnlyScripts() {
    ScriptPath* a = OnlyAppScript(from_);
    ScriptPath* b = OnlyAppScript(to_);
    if (a != nullptr && b != nullptr && !a->is_paired && !b->is_paired) Pair(*a, *b, 1);
  }

  FilePairs Finish() && { return std::move(pairs_); }

 private:
  static ScriptPath* OnlyAppScript(std::vector<ScriptPath>& scripts) {
    const auto is_app = [](const ScriptPath& s) { return s.owner.empty() && !s.recorded.empty(); };
    if (std::count_if(scripts.begin(), scripts.end(), is_app) != 1) return nullptr;
    return &*std::find_if(scripts.begin(), scripts.end(), is_app);
  }

  void Pair(ScriptPath& a, ScriptPath& b, size_t depth) {
    a.is_paired = b.is_paired = true;
    pairs_[a.recorded] = b.recorded;
    if (a.owner.empty() && a.FolderAbove(depth) != "/")
      checkouts_.emplace(a.FolderAbove(depth), b.FolderAbove(depth));
  }

  // Whether two app files with the same ending lie in different subfolders of checkouts that are
  // already known to correspond. Once /old matches /new, /old/a/index.js must not be paired with
  // /new/b/index.js.
  bool AreElsewhereInCheckout(const ScriptPath& a, const ScriptPath& b, size_t depth) const {
    const std::pair folders(a.FolderAbove(depth), b.FolderAbove(depth));
    if (!a.owner.empty() || checkouts_.contains(folders)) return false;
    return AnyOf(checkouts_, [&](const auto& known) {
      return folders.first.starts_with(known.first) && folders.second.starts_with(known.second);
    });
  }

  std::vector<ScriptPath> from_;
  std::vector<ScriptPath> to_;
  std::set<std::pair<std::string, std::string>> checkouts_;  // Folders known to correspond.
  FilePairs pairs_;
};

}  // namespace

FilePairs MatchFiles(const SampledFiles& from, const SampledFiles& to, Renames renames) {
  FileMatcher matcher(from, to);
  matcher.PairEqualPaths();
  for (size_t depth = kDeepestEnding; depth > 0; --depth) matcher.PairEqualEndings(depth);
  if (renames == Renames::kFollowed) {
    matcher.PairRenamed();
    matcher.PairOnlyScripts();
  }
  return std::move(matcher).Finish();
}

}  // namespace tickscope::internal
