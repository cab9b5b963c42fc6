#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/hash_map.h"
#include "base/string_pool.h"
#include "view/view.h"

namespace tickscope::internal {

// Numbers the functions and files that a page mentions, in the order of their first mention. Only
// these are written, so nothing that a filter left out reaches the page.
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
    if (function_ids_[id] < 0) function_ids_[id] = Add(view_.functions[id]);
    return function_ids_[id];
  }

  // A marker that stands for a stack whose frames are all hidden. The page's switches can hide
  // frames, so it needs one even if the view has none.
  int64_t MarkerId(std::string_view name) {
    const SourceFunction marker{.name = name, .kind = FunctionKind::kMarker};
    const auto known = std::find(functions_.begin(), functions_.end(), marker);
    return known != functions_.end() ? known - functions_.begin() : Add(marker);
  }

  // `path` must last as long as the view.
  int64_t FileId(std::string_view path, bool has_script) {
    const auto [at, is_new] = file_ids_.try_emplace(paths_.Intern(path), files_.size());
    if (is_new) files_.push_back({path});
    files_[at->second].has_script |= has_script;
    return static_cast<int64_t>(at->second);
  }

  const std::vector<SourceFunction>& functions() const { return functions_; }
  const std::vector<File>& files() const { return files_; }

 private:
  int64_t Add(const SourceFunction& function) {
    FileId(function.file, function.kind == FunctionKind::kJs);
    functions_.push_back(function);
    return static_cast<int64_t>(functions_.size() - 1);
  }

  const View& view_;
  Table<ViewFunctionId, int64_t> function_ids_;
  std::vector<SourceFunction> functions_;
  StringPool paths_;
  HashMap<StringId, size_t> file_ids_;
  std::vector<File> files_;
};

}  // namespace tickscope::internal
