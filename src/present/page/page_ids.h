#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/hash_map.h"
#include "base/string_pool.h"
#include "view/view.h"

namespace tickscope::internal {

// Numbers the functions and files that a page mentions. What a filter left out so stays out of it.
class PageIds {
 public:
  struct File {
    std::string_view path;
    bool has_script = false;
  };

  explicit PageIds(const View& view) : view_(view), function_ids_(view.functions.size(), -1) {
    FileId("", false);
  }

  int64_t FunctionId(ViewFunctionId id) {
    if (function_ids_[id] < 0) {
      function_ids_[id] = static_cast<int64_t>(functions_.size());
      functions_.push_back(id);
      FileId(view_.functions[id].file, view_.functions[id].kind == FunctionKind::kJs);
    }
    return function_ids_[id];
  }

  // `path` must last as long as the view.
  int64_t FileId(std::string_view path, bool has_script) {
    const auto [at, is_new] = file_ids_.try_emplace(paths_.Intern(path), files_.size());
    if (is_new) files_.push_back({path});
    files_[at->second].has_script |= has_script;
    return static_cast<int64_t>(at->second);
  }

  const std::vector<ViewFunctionId>& functions() const { return functions_; }
  const std::vector<File>& files() const { return files_; }

 private:
  const View& view_;
  Table<ViewFunctionId, int64_t> function_ids_;
  std::vector<ViewFunctionId> functions_;
  StringPool paths_;
  HashMap<StringId, size_t> file_ids_;
  std::vector<File> files_;
};

}  // namespace tickscope::internal
