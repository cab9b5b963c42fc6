#include "analysis/time/stack_entries.h"

#include "base/text/strings.h"
#include "source/category.h"

namespace tickscope::internal {
namespace {

StackEntries::Role EntryRoleOf(const Function& function, const StringPool& strings) {
  using enum StackEntries::Role;
  const std::string_view name = strings[function.name];
  const std::string_view file = strings[function.file];
  if (function.kind == FunctionKind::kMarker && name == kTruncatedName) return kCut;
  if (!IsScripted(function.kind)) return kUnscripted;
  if (IsRecorderScript(file)) return kRuntime;
  const bool is_anonymous = name == kAnonymousName;
  const bool is_top_level = is_anonymous && function.line <= 1 && function.column <= 1;
  if (CategoryOfFunction(function.kind, file) != Category::kRuntime)
    return is_top_level ? kTopLevel : kUser;
  if (name == "processTicksAndRejections" || name == "runNextTicks" ||
      name.ends_with("_tickCallback") || name.ends_with("_tickDomainCallback")) {
    return kJobQueue;
  }
  if (name == "processImmediate") return kImmediates;
  if (name == "parserOnHeadersComplete") return kHttpParser;
  if (Contains(file, "_http_outgoing") && (name == "end" || name.ends_with(".end")))
    return kResponseEnd;
  if (is_top_level && (Contains(file, "internal/main/") || Contains(file, "internal/bootstrap/")))
    return kBootstrap;
  // Before Node 12, start-up is one long function, often anonymous, near the top of its file.
  const bool is_old_main = file == "node.js" || file.ends_with("bootstrap_node.js") ||
                           file == "internal/bootstrap/node.js";
  return is_old_main && (name == "bootstrapNodeJSCore" || (is_anonymous && function.line < 30))
             ? kBootstrap
             : kRuntime;
}

}  // namespace

StackEntries::StackEntries(const Profile& profile)
    : profile_(profile), entries_(profile.stacks.size()) {
  for (const Function& function : profile.functions)
    roles_.Add(EntryRoleOf(function, profile.strings));
  for (StackId stack : profile.stacks.ids()) {
    if (stack == StackTree::kRoot) continue;
    Entry& entry = entries_[stack];
    entry = entries_[profile.stacks.parent(stack)];
    if (entry.callback != StackTree::kRoot) continue;
    const FunctionId function = FunctionAt(stack);
    if (roles_[function] == Role::kUnscripted) continue;
    if (entry.root == kNo<FunctionId>) entry.root = function;
    if (roles_[function] >= Role::kTopLevel) entry.callback = stack;
  }
}

bool StackEntries::Holds(StackId stack, FunctionId function) const {
  for (; stack != StackTree::kRoot; stack = profile_.stacks.parent(stack)) {
    if (FunctionAt(stack) == function) return true;
  }
  return false;
}

bool StackEntries::Holds(StackId stack, Role role) const {
  for (; stack != StackTree::kRoot; stack = profile_.stacks.parent(stack)) {
    if (roles_[FunctionAt(stack)] == role) return true;
  }
  return false;
}

}  // namespace tickscope::internal
