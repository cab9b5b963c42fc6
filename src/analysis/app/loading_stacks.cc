#include "analysis/app/loading_stacks.h"

#include "base/text/strings.h"
#include "source/category.h"
#include "source/urls.h"

namespace tickscope::internal {

LoadingStacks::LoadingStacks(const Profile& profile) {
  // Before Node 12, a wrapper moved a module's top-level code to this column.
  constexpr uint32_t kLastTopLevelColumn = 11;
  Table<FunctionId, std::pair<Role, ModuleId>> roles;
  HashMap<StringId, ModuleId> by_url;
  for (const Function& function : profile.functions) {
    const std::string_view name = profile.strings[function.name];
    const std::string_view file = profile.strings[function.file];
    auto& [role, module] = roles[roles.Add({Role::kNone, kNo<ModuleId>})];
    if (function.kind != FunctionKind::kJs) {
      if (Contains(name, "JsonParse") || Contains(name, "DLOpen")) role = Role::kWithoutScript;
    } else if (name == "compileForInternalLoader" || name == "cjsPreparseModuleExports") {
      role = Role::kWithoutScript;
    } else if (IsModuleLoaderFile(file)) {
      role = name == "require" ? Role::kRequire : Role::kLoader;
    } else if (!IsRuntimeFile(file) && !IsNameOfEval(file)) {
      const bool is_top_level =
          name == kAnonymousName && function.line == 1 && function.column <= kLastTopLevelColumn;
      role = is_top_level ? Role::kTopLevel : Role::kUser;
      auto [at, is_new] = by_url.try_emplace(function.file);
      if (is_new) at.value() = Intern(file);
      module = at->second;
    }
  }
  const auto by_frame = ByFrame(profile, [&](const Code& code) { return roles[code.function]; });
  state_of_stack_ = profile.stacks.Inherit<uint32_t>([&](uint32_t outer, StackId stack) {
    const auto [role, file] = by_frame[profile.stacks.label(stack)];
    if (role == Role::kNone) return outer;
    const Loading loading = Enter(states_[outer], role, file);
    if (loading == states_[outer]) return outer;
    if (loading != states_.back()) states_.push_back(loading);
    return static_cast<uint32_t>(states_.size() - 1);
  });
}

Loading LoadingStacks::Enter(Loading loading, Role role, ModuleId file) {
  switch (role) {
    case Role::kNone:
      break;
    case Role::kWithoutScript:
      loading.has_no_script = loading.is_in_loader && !loading.is_in_hook;
      break;
    case Role::kLoader:
      if (loading.is_in_loader) break;
      [[fallthrough]];
    case Role::kRequire:
      return {loading.module, loading.caller, loading.caller, /*is_in_loader=*/true};
    case Role::kTopLevel:
      // An ES module goes on without the loader after a top-level await.
      if (loading.is_in_loader ||
          (loading.caller == kNo<ModuleId> && files_[file].url.starts_with("file:"))) {
        SeeRequest(file, loading);
        return {file, file};
      }
      [[fallthrough]];
    case Role::kUser:
      loading.caller = file;
      loading.is_in_hook = loading.is_in_loader;
      break;
  }
  return loading;
}

ModuleId LoadingStacks::Intern(std::string_view url) {
  const auto [at, is_new] = by_path_.try_emplace(PathOrUrl(url));
  if (is_new) at->second = files_.Add({url});
  return at->second;
}

void LoadingStacks::SeeRequest(ModuleId module, const Loading& by) {
  LoadedFile& file = files_[module];
  if (file.importer != kNo<ModuleId> || by.asker == module) return;
  file.importer = by.asker;
  file.enclosing = by.module;
}

}  // namespace tickscope::internal
