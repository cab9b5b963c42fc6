#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "view/view.h"

namespace tickscope::internal {

// What sort of code a frame runs.
enum class CodeKind : uint8_t {
  kInterpreted,
  kBaseline,
  kMidTier,
  kOptimized,
  kJs,  // Of no known tier.
  kWasm,
  kRegExp,
  kBuiltin,
  kStub,
  kInlineCache,
  kRuntime,   // Native code in the engine's service.
  kExternal,  // Native code in the embedder's.
  kUnknown,
  kNone,  // No frame at all.
};
inline constexpr std::array<std::string_view, 13> kCodeKindNames = {
    "interpreted", "baseline", "mid-tier",     "optimized", "js",       "wasm",   "regexp",
    "builtin",     "stub",     "inline-cache", "runtime",   "external", "unknown"};

// The kind of each function of a view at Detail::kTier. Native functions are all kRuntime here:
// only a sample's state says when they are external.
Table<ViewFunctionId, CodeKind> CodeKindsOf(const View& view);

}  // namespace tickscope::internal
