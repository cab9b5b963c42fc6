#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tickscope/error.h"

// A loaded or built profile, and the types that describe its contents. View reads its samples.

namespace tickscope {

namespace internal {
struct ApiAccess;
struct ProfileState;
}  // namespace internal

// What the engine was doing at a tick. Later versions may add values at the end.
enum class VmState : std::uint8_t {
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

// Later versions may add values at the end.
enum class FunctionKind : std::uint8_t {
  kJs,
  kWasm,
  kRegExp,
  kBuiltin,  // The engine's other generated code: stubs, inline caches, bytecode handlers.
  kNative,
  kLibrary,  // In a library, where no symbol covers the address.
  kUnknown,
  kMarker,  // Made up, such as "(truncated)".
};

// What a person wrote, or a native symbol. All its compiled versions are one function.
struct Function {
  std::string name{};
  std::string file{};        // A script's URL or a library's path.
  std::uint32_t line = 0;    // From 1; 0 if not known.
  std::uint32_t column = 0;  // Likewise.
  FunctionKind kind = FunctionKind::kJs;
};

struct ThreadInfo {
  std::string input{};  // The file that it came from.
  std::optional<std::int64_t> process_id{};
  std::chrono::microseconds interval{};  // What a busy tick usually weighs.
};

// Samples of one or more threads, from LoadProfile(), ProfileLoader or ProfileBuilder. It never
// changes, so any thread may read it. Copies share their data.
class Profile {
 public:
  // A move copies too, so that no Profile is ever empty.
  Profile(const Profile&) = default;
  Profile& operator=(const Profile&) = default;

  const std::vector<ThreadInfo>& threads() const;

  // Problems that did not stop the loading, such as damaged records; one line for each kind.
  const std::vector<std::string>& warnings() const;

 private:
  friend struct internal::ApiAccess;
  explicit Profile(std::shared_ptr<const internal::ProfileState> state);

  std::shared_ptr<const internal::ProfileState> state_;
};

}  // namespace tickscope
