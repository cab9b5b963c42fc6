#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/table.h"
#include "model/profile.h"

namespace tickscope::internal {

enum class ModuleId : uint32_t {};

struct LoadedFile {
  std::string_view url;
  ModuleId importer = kNo<ModuleId>;  // The file whose code asked for it.
  // The module that was being loaded meanwhile. That is not the importer if it called a function of
  // the importer's, or if a function loads the file on first use.
  ModuleId enclosing = kNo<ModuleId>;
};

// What a stack says about the loading of modules.
struct Loading {
  ModuleId module = kNo<ModuleId>;  // The innermost one whose top-level code is running.
  ModuleId caller = kNo<ModuleId>;  // The file of the innermost frame outside the runtime.
  ModuleId asker = kNo<ModuleId>;   // What `caller` was when the loader was entered.
  bool is_in_loader = false;        // And not yet in the top-level code of what it loads.
  bool is_in_hook = false;          // The loader has called other code, such as a transpiler.
  bool has_no_script = false;       // The loader is doing work that no compiled script follows.

  bool operator==(const Loading&) const = default;
  bool is_loading() const { return is_in_loader || module != kNo<ModuleId>; }
};

// Reads from a profile's stacks which modules were being loaded, and for whom.
class LoadingStacks {
 public:
  explicit LoadingStacks(const Profile& profile);

  const Loading& operator[](StackId stack) const { return states_[state_of_stack_[stack]]; }
  Table<ModuleId, LoadedFile>& files() { return files_; }

  // A path and its file: URL are one file.
  ModuleId Intern(std::string_view url);

  // Records who asked for a module, unless that is known already.
  void SeeRequest(ModuleId module, const Loading& by);

 private:
  enum class Role : uint8_t { kNone, kLoader, kRequire, kWithoutScript, kUser, kTopLevel };

  Loading Enter(Loading loading, Role role, ModuleId file);

  Table<ModuleId, LoadedFile> files_;
  std::map<std::string, ModuleId> by_path_;
  std::vector<Loading> states_ = {Loading()};  // Most stacks share their caller's.
  Table<StackId, uint32_t> state_of_stack_;
};

}  // namespace tickscope::internal
