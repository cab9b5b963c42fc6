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
  kRuntime,   // Native code that runs for the engine.
  kExternal,  // Native code that runs for the embedder, such as Node.
  kUnknown,
  kNone,  // No frame at all.
};
inline constexpr std::array<std::string_view, 13> kCodeKindNames = {
    "interpreted", "baseline", "mid-tier",     "optimized", "js",       "wasm",   "regexp",
    "builtin",     "stub",     "inline-cache", "runtime",   "external", "unknown"};

// Returns the kind of each function of a view at Detail::kTier. All native functions get kRuntime,
// because only a sample's VM state can show that one ran as kExternal.
Table<ViewFunctionId, CodeKind> CodeKindsOf(const View& view);

}  // namespace tickscope::internal
