#include "analysis/app/imports.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "analysis/app/import_statements.h"
#include "analysis/app/loading_stacks.h"
#include "base/lists.h"
#include "base/text/strings.h"
#include "source/urls.h"

namespace tickscope::internal {
namespace {

class ImportMeter {
 public:
  explicit ImportMeter(const View& view)
      : view_(view), profile_(*view.profile), stacks_(profile_), files_(stacks_.files()) {}

  ImportReport Measure() && {
    for (const ViewThread& thread : view_.threads) {
      ChargeTicks(thread);
      if (!view_.filter.drops_samples()) AddStartup(thread);
    }
    InferImporters();
    for (const ViewThread& thread : view_.threads) FindEntry(*thread.row);
    AddModules();
    AddPackages();
    return std::move(report_);
  }

 private:
  const Loading& LoadingAt(const ViewSample& sample) const {
    return stacks_[sample.stack_of_callers()];
  }

  // No stack names the file that the loader is compiling. But V8 logs that file when it is done, so
  // such a tick goes to the next script in the log, unless the loader is left before that.
  void ChargeTicks(const ViewThread& thread) {
    const std::vector<ScriptLoad>& loads = thread.row->script_loads;
    auto next = loads.begin();
    auto outside = thread.samples.begin();
    std::pair<StackId, const ScriptLoad*> last_compiled;
    for (auto at = thread.samples.begin(); at != thread.samples.end(); ++at) {
      const Loading& loading = LoadingAt(*at);
      if (at->amount() == 0 || !loading.is_loading()) continue;
      ModuleId module = loading.module;
      while (next != loads.end() && next->time < at->time()) ++next;
      if (loading.is_in_loader && !loading.has_no_script && next != loads.end()) {
        outside = std::find_if(std::max(outside, at), thread.samples.end(), [&](const auto& later) {
          return later.owner_frame != kNo<FrameId> && !LoadingAt(later).is_in_loader;
        });
        const std::pair compiled(ScriptedPart(profile_, at->stack_of_callers()), &*next);
        const bool leads_to_it = at->category == Category::kCompile || loading.is_in_hook ||
                                 compiled == last_compiled ||
                                 next->time - at->time() <= 2 * thread.row->interval;
        const std::string_view url = profile_.strings[next->url];
        if (leads_to_it && !IsRecorderScript(url) && !IsRuntimeFile(url) && !IsNameOfEval(url) &&
            (outside == thread.samples.end() || next->time <= outside->time())) {
          module = stacks_.Intern(url);
          stacks_.SeeRequest(module, loading);
          last_compiled = compiled;
        }
      }
      (module == kNo<ModuleId> ? report_.loader : self_[module]) += at->weight();
    }
  }

  // Start-up ends with the last tick of loading that follows the others closely. A thread that ends
  // soon afterwards, or never waits, is no server, and its work is not divided.
  void AddStartup(const ViewThread& thread) {
    constexpr Micros kLongestPause = 100'000;
    constexpr Micros kShortestLife = 200'000;
    const Thread& row = *thread.row;
    if (row.script_loads.empty() || !thread.span.Contains(row.script_loads.front().time)) return;
    const auto idle_between = [&](Micros from, Micros to) {
      return MeasureTime(row, {from, to}).idle;
    };
    Micros end = row.script_loads.front().time;
    Micros other_work = 0;
    for (const ViewSample& sample : thread.samples) {
      if (sample.time() < end) continue;
      if (!LoadingAt(sample).is_loading()) {
        if ((other_work += sample.amount()) > kLongestPause) break;
      } else if (sample.time() - end > kLongestPause &&
                 idle_between(end, sample.time()) > kLongestPause) {
        break;
      } else {
        end = sample.time();
        other_work = 0;
      }
    }
    if (!row.is_main() || thread.span.end - end < kShortestLife ||
        idle_between(end, thread.span.end) == 0)
      return;
    Startup& startup = report_.startup ? *report_.startup : report_.startup.emplace();
    startup.end = std::max(startup.end, end);
    startup.own.Resize(view_.functions.size());
    for (const ViewSample& sample : thread.samples) {
      if (sample.time() > end) break;
      startup.busy += sample.weight();
      if (const ViewFunctionId owner = view_.OwnerFunctionOf(sample.path);
          owner != kNo<ViewFunctionId>)
        startup.own[owner] += sample.weight();
    }
  }

  // The stack of an ES module shows at most who asked for the whole graph that it is in.
  void InferImporters() {
    std::optional<ImportStatements> statements;
    std::vector<ModuleId> pending;
    for (const auto& [module, weight] : self_) pending.push_back(module);
    std::set<ModuleId> seen;
    while (!pending.empty()) {
      const ModuleId module = pending.back();
      pending.pop_back();
      if (module == kNo<ModuleId> || !seen.insert(module).second) continue;
      if (files_[module].importer == kNo<ModuleId> || files_[module].url.starts_with("file:")) {
        if (!statements) statements.emplace(profile_);
        if (const std::string_view url = statements->ImporterOf(files_[module].url); !url.empty()) {
          const ModuleId importer = stacks_.Intern(url);
          files_[module].importer = files_[module].enclosing = importer;
          inferred_.insert(module);
        }
      }
      pending.push_back(files_[module].enclosing);
    }
  }

  // The entry script is the one that the thread is known to have started with, or else the first of
  // the app's. Scripts that are preloaded come before it, but most of those are a dependency's.
  void FindEntry(const Thread& thread) {
    std::vector<std::string_view> urls;
    for (const ScriptLoad& load : thread.script_loads) urls.push_back(profile_.strings[load.url]);
    if (urls.empty()) {
      for (const LoadedFile& file : files_) urls.push_back(file.url);
    }
    std::erase_if(urls, [&](std::string_view url) {
      return IsRecorderScript(url) || IsRuntimeFile(url) || IsNameOfEval(url) ||
             files_[stacks_.Intern(url)].importer != kNo<ModuleId>;
    });
    SortBy(urls, [&](std::string_view url) {
      const std::string name(BaseName(ReadableName(url)));
      // `node_modules/.bin/eslint` is a link to `eslint.js`, and `node app` runs `app.js`.
      return std::tuple(name != thread.script, WithoutExtension(name) != thread.script,
                        !PackageOf(url).empty());
    });
    if (!urls.empty()) entries_.insert(stacks_.Intern(urls.front()));
  }

  // The module and those that it was loaded for, innermost first. Two threads may have loaded the
  // same modules in opposite orders, so the links can form a cycle.
  std::vector<ModuleId> ChainOf(ModuleId module) const {
    std::vector<ModuleId> chain;
    for (; module != kNo<ModuleId> && !entries_.contains(module) && !IsAmong(module, chain);
         module = files_[module].enclosing)
      chain.push_back(module);
    return chain;
  }

  std::string_view ImporterOf(ModuleId module) const {
    return files_[module].importer == kNo<ModuleId> ? "" : files_[files_[module].importer].url;
  }

  void AddModules() {
    std::map<ModuleId, ModuleTime> rows;
    for (const auto& [module, self] : self_) {
      (entries_.contains(module) ? report_.entry : report_.imports) += self;
      for (const ModuleId outer : ChainOf(module)) rows[outer].total += self;
      if (!entries_.contains(module)) rows[module].self = self;
    }
    for (const auto& [module, row] : rows) {
      report_.modules.push_back({files_[module].url, ImporterOf(module), inferred_.contains(module),
                                 row.self, row.total});
    }
    RankBy(
        report_.modules, [](const ModuleTime& row) { return std::pair(row.total, row.self); },
        &ModuleTime::file);
  }

  void AddPackages() {
    std::map<std::string, PackageTime> rows;
    for (const ModuleTime& module : report_.modules) {
      const std::string name = PackageOf(module.file);
      PackageTime& row = rows[name];
      ++row.modules;
      row.self += module.self;
      if (row.importer.empty() && PackageOf(module.importer) != name)
        row.importer = module.importer;
    }
    for (const auto& [module, self] : self_) {
      std::set<std::string> names;
      for (const ModuleId outer : ChainOf(module)) names.insert(PackageOf(files_[outer].url));
      for (const std::string& name : names) rows[name].total += self;
    }
    rows.erase("");
    for (auto& [name, row] : rows) {
      row.name = name;
      report_.packages.push_back(std::move(row));
    }
    RankBy(report_.packages, &PackageTime::total);
  }

  const View& view_;
  const Profile& profile_;
  LoadingStacks stacks_;
  Table<ModuleId, LoadedFile>& files_;
  std::map<ModuleId, Weight> self_;
  std::set<ModuleId> inferred_;
  std::set<ModuleId> entries_;
  ImportReport report_;
};

}  // namespace

ImportReport MeasureImports(const View& view) { return ImportMeter(view).Measure(); }

}  // namespace tickscope::internal
