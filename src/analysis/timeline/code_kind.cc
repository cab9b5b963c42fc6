#include "analysis/timeline/code_kind.h"

#include <algorithm>
#include <map>

namespace tickscope::internal {
namespace {

// "KeyedLoadIC_Megamorphic", "StorePolymorphicIC".
bool NamesInlineCache(std::string_view name) {
  const size_t at = name.find("IC");
  return at != std::string_view::npos && at > 0 && name[at - 1] >= 'a' && name[at - 1] <= 'z';
}

CodeKind KindOfGenerated(std::string_view type, std::string_view name) {
  if (type == "BytecodeHandler") return CodeKind::kInterpreted;
  if (type == "Handler" || type.starts_with("Call") || type.starts_with("KeyedCall") ||
      NamesInlineCache(type) || NamesInlineCache(name))
    return CodeKind::kInlineCache;
  return type == "Stub" ? CodeKind::kStub : CodeKind::kBuiltin;
}

CodeKind KindOfTier(Tier tier) {
  constexpr std::array<CodeKind, kTierNames.size()> kKinds = {
      CodeKind::kJs, CodeKind::kInterpreted, CodeKind::kBaseline, CodeKind::kMidTier,
      CodeKind::kOptimized};
  return kKinds[static_cast<size_t>(tier)];
}

}  // namespace

Table<ViewFunctionId, CodeKind> CodeKindsOf(const View& view) {
  const Profile& profile = *view.profile;
  std::map<std::string_view, std::string_view> logged_types;
  for (const Code& code : profile.code) {
    const Function& function = profile.functions[code.function];
    if (function.kind == FunctionKind::kBuiltin)
      logged_types.emplace(profile.strings[function.name], profile.strings[code.label.type]);
  }
  const auto kind_of = [&](const ViewFunction& function) {
    switch (function.kind) {
      case FunctionKind::kJs:
        return KindOfTier(function.tier);
      case FunctionKind::kWasm:
        return CodeKind::kWasm;
      case FunctionKind::kRegExp:
        return CodeKind::kRegExp;
      case FunctionKind::kBuiltin:
        return KindOfGenerated(logged_types[function.name], function.name);
      case FunctionKind::kNative:
      case FunctionKind::kLibrary:
        return CodeKind::kRuntime;
      default:
        return CodeKind::kUnknown;
    }
  };
  Table<ViewFunctionId, CodeKind> kinds;
  for (const ViewFunction& function : view.functions) kinds.Add(kind_of(function));
  return kinds;
}

}  // namespace tickscope::internal
