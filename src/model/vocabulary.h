#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/table.h"

// The enumerations that all layers share, with the names by which users know their values.

namespace tickscope::internal {

// What the engine was doing at a tick.
enum class VmState : uint8_t {
  kJs,
  kGc,
  kParser,
  kBytecodeCompiler,
  kCompiler,
  kOther,
  kExternal,
  kAtomicsWait,
  kIdle,
  kLogging,
};
inline constexpr std::array<std::string_view, 10> kVmStateNames = {
    "js",           "gc",   "parser", "bytecode-compiler", "compiler", "other", "external",
    "atomics-wait", "idle", "logging"};

// The states whose time counts as idle.
constexpr bool IsAsleep(VmState state) {
  return state == VmState::kIdle || state == VmState::kAtomicsWait;
}
constexpr bool IsBusy(VmState state) { return !IsAsleep(state) && state != VmState::kLogging; }

enum class FunctionKind : uint8_t {
  kJs,
  kWasm,
  kRegExp,
  kBuiltin,  // The engine's other generated code: stubs, inline caches, bytecode handlers.
  kNative,
  kLibrary,  // In a library, where no symbol covers the address.
  kUnknown,
  kMarker,  // Made up, such as "(truncated)".
};
inline constexpr std::array<std::string_view, 8> kFunctionKindNames = {
    "js", "wasm", "regexp", "builtin", "native", "library", "unknown", "marker"};

// Whether this is JavaScript or WebAssembly. Such a function owns the time of the native code and
// builtins that it calls.
constexpr bool IsScripted(FunctionKind kind) {
  return kind == FunctionKind::kJs || kind == FunctionKind::kWasm;
}

enum class Tier : uint8_t {
  kNone,
  kInterpreted,  // Ignition, LLInt.
  kBaseline,     // Sparkplug, full-codegen, Liftoff.
  kMidTier,      // Maglev, DFG.
  kOptimized,    // TurboFan, Crankshaft, FTL.
};
inline constexpr std::array<std::string_view, 5> kTierNames = {"", "interpreted", "baseline",
                                                               "mid-tier", "optimized"};

enum class ThreadRole : uint8_t {
  kMain,
  kWorker,
  kPool,    // libuv's pool, which does file, DNS, zlib and crypto work for the others.
  kHelper,  // Any other thread without JavaScript, such as V8's compilers and collectors.
};
inline constexpr std::array<std::string_view, 4> kThreadRoleNames = {"main", "worker", "pool",
                                                                     "helper"};

// Only such a thread has an event loop, which can stall.
constexpr bool RunsScripts(ThreadRole role) {
  return role == ThreadRole::kMain || role == ThreadRole::kWorker;
}

constexpr std::string_view NameOf(ThreadRole role) { return kThreadRoleNames[Index(role)]; }
constexpr std::string_view NameOf(VmState state) { return kVmStateNames[Index(state)]; }
constexpr std::string_view NameOf(FunctionKind kind) { return kFunctionKindNames[Index(kind)]; }
constexpr std::string_view NameOf(Tier tier) { return kTierNames[Index(tier)]; }

// The inverse of NameOf: FromName<VmState>(kVmStateNames, "gc").
template <typename Enum, size_t Count>
constexpr std::optional<Enum> FromName(const std::array<std::string_view, Count>& names,
                                       std::string_view name) {
  for (size_t i = 0; i < Count; ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

inline constexpr std::string_view kAnonymousName = "(anonymous)";
inline constexpr std::string_view kUnknownName = "(unknown)";
inline constexpr std::string_view kHiddenName = "(hidden)";
inline constexpr std::string_view kOutsideAppName = "(outside the app)";
inline constexpr std::string_view kUnreadableName = "(unreadable)";
inline constexpr std::string_view kCollectorName = "(garbage collector)";
inline constexpr std::string_view kKernelName = "(kernel)";
inline constexpr std::string_view kTruncatedName = "(truncated)";

}  // namespace tickscope::internal
