#include "import/firefox/firefox_frames.h"

#include "base/text/strings.h"
#include "import/common/perf_symbols.h"

namespace tickscope::internal {

std::optional<VmState> StateOfCategory(Json categories, Json category, Json subcategory) {
  const Json row = categories[static_cast<size_t>(category.Integer().value_or(-1))];
  if (row.is_absent()) return std::nullopt;
  const std::string_view name = row["name"].Text();
  if (name == "Idle") return VmState::kIdle;
  if (name.starts_with("GC")) return VmState::kGc;
  const std::string_view part =
      row["subcategories"][static_cast<size_t>(subcategory.Integer().value_or(-1))].Text();
  if (name == "JavaScript" && part == "Parsing") return VmState::kParser;
  if (name == "JavaScript" && part.starts_with("JIT Compile")) return VmState::kCompiler;
  return VmState::kExternal;
}

bool HasIdleCategory(Json categories) {
  for (size_t i = 0; i < categories.size(); ++i) {
    if (categories[i]["name"].Text() == "Idle") return true;
  }
  return false;
}

FunctionId InternFirefoxScript(ProfileBuilder& builder, std::string_view name, std::string_view url,
                               uint32_t line, uint32_t column) {
  // A script that another one loaded is "loader -> script".
  if (const size_t arrow = url.rfind(" -> "); arrow != std::string_view::npos)
    url.remove_prefix(arrow + 4);
  if (name.empty() || name.starts_with("(root scope)")) name = kAnonymousName;
  if (url.ends_with(".wasm") || Contains(url, "> WebAssembly.") ||
      name.starts_with("wasm-function["))
    return builder.InternFunction(FunctionKind::kWasm, name, url);
  return builder.InternFunction(FunctionKind::kJs, name, url, line, column);
}

CodeId InternFirefoxNative(ProfileBuilder& builder, std::string_view name,
                           std::string_view library) {
  return InternSymbol(builder, IsBareAddress(name) ? "" : name, library);
}

Tier TierOfImplementation(std::string_view name) {
  if (name == "ion") return Tier::kOptimized;
  if (name == "baseline") return Tier::kBaseline;
  return name == "interpreter" || name == "blinterp" ? Tier::kInterpreted : Tier::kNone;
}

}  // namespace tickscope::internal
