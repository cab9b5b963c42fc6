#include "analysis/timeline/code_kind.h"

#include <map>

namespace tickscope::internal {
namespace {

// Whether the name has "IC" after a lower-case letter, as "KeyedLoadIC_Megamorphic" does.
bool NamesInlineCache(std::string_view name) {
  const size_t at = name.find("IC");
  return at != std::string_view::npos && at > 0 && name[at - 1] >= 'a' && name[at - 1] <= 'z';
}

CodeKind KindOfGenerated(std::string_view type, std::string_view name) {
  if (type == "Handler" || type.starts_with("Call") || type.starts_with("KeyedCall") ||
      NamesInlineCache(type) || NamesInlineCache(name))
    return CodeKind::kInlineCache;
  return type == "Stub" ? CodeKind::kStub : CodeKind::kBuiltin;
}

CodeKind KindOfTier(Tier tier) {
  constexpr std::array<CodeKind, kTierNames.size()> kKinds = {
      CodeKind::kJs, CodeKind::kInterpreted, CodeKind::kBaseline, CodeKind::kMidTier,
      CodeKind::kOptimized};
  return kKinds[Index(tier)];
}

}  // namespace

Table<ViewFunctionId, CodeKind> CodeKindsOf(const View& view) {
  const Profile& profile = *view.profile;
  std::map<std::string_view, CodeKind> builtins;
  for (const Code& code : profile.code) {
    const Function& function = profile.functions[code.function];
    if (function.kind != FunctionKind::kBuiltin) continue;
    const std::string_view name = profile.strings[function.name];
    builtins.emplace(name, code.is_bytecode_handler
                               ? CodeKind::kInterpreted
                               : KindOfGenerated(profile.strings[code.label.type], name));
  }
  const auto kind_of = [&](const SourceFunction& function) {
    switch (function.kind) {
      case FunctionKind::kJs:
        return KindOfTier(function.tier);
      case FunctionKind::kWasm:
        return CodeKind::kWasm;
      case FunctionKind::kRegExp:
        return CodeKind::kRegExp;
      case FunctionKind::kBuiltin:
        return builtins[function.name];
      case FunctionKind::kNative:
      case FunctionKind::kLibrary:
        return CodeKind::kRuntime;
      default:
        return CodeKind::kUnknown;
    }
  };
  Table<ViewFunctionId, CodeKind> kinds;
  for (const SourceFunction& function : view.functions) kinds.Add(kind_of(function));
  return kinds;
}

}  // namespace tickscope::internal
