#include "import/v8/records/dialect.h"

#include <array>
#include <span>

namespace tickscope::internal {
namespace {

std::span<const VmState> StatesOf(const Dialect& dialect) {
  using enum VmState;
  static constexpr std::array kOldest = {kJs, kGc, kCompiler, kOther, kExternal, kIdle};
  static constexpr std::array kParallelCompiler = {kJs,       kGc,    kCompiler,
                                                   kCompiler, kOther, kExternal};
  static constexpr std::array kFrom62 = {kJs,       kGc,    kParser,   kBytecodeCompiler,
                                         kCompiler, kOther, kExternal, kIdle};
  // Node 8 kept the numbers of its first release when it moved to V8 6.2. Node 9 did not, and is
  // the first to name itself in the version.
  static constexpr std::array kNode8 = {kJs,       kGc,   kCompiler, kOther,
                                        kExternal, kIdle, kParser,   kBytecodeCompiler};
  static constexpr std::array kFrom84 = {kJs,       kGc,      kParser,   kBytecodeCompiler,
                                         kCompiler, kOther,   kExternal, kAtomicsWait,
                                         kIdle,     kLogging, kIdle};
  if (dialect.tick_layout == TickLayout::kTimedWithSp) return kParallelCompiler;
  if (dialect.tick_layout != TickLayout::kCurrent) return kOldest;
  if (dialect.version) {
    if (*dialect.version < V8Version{6, 2}) return kOldest;
    if (*dialect.version < V8Version{6, 3} && dialect.embedder.empty()) return kNode8;
    if (*dialect.version < V8Version{8, 2}) return kFrom62;
    return kFrom84;
  }
  if (dialect.code_number_fields == 0 || dialect.code_number_fields == 1) return kOldest;
  if (dialect.saw_quotes) return kFrom62;
  return kFrom84;
}

}  // namespace

Escapes Dialect::escapes() const {
  if (is_quoted()) return Escapes::kQuoted;
  return version && version->major < 7 ? Escapes::kSingleBackslash : Escapes::kCurrent;
}

bool Dialect::writes_function_names_raw() const {
  if (is_embedded_sampler) return false;
  return is_quoted() || !version || *version >= V8Version{8, 9};
}

bool Dialect::moves_miss_by_a_header() const {
  if (!version) return saw_quotes && code_number_fields == 2;
  return *version >= V8Version{6, 2} && *version < V8Version{8, 4};
}

size_t Dialect::frame_limit() const {
  if (tick_layout == TickLayout::kState) return 100;
  return tick_layout == TickLayout::kCurrent ? 255 : 64;
}

std::optional<VmState> Dialect::StateOf(uint8_t logged_state) const {
  const std::span<const VmState> states = StatesOf(*this);
  if (logged_state >= states.size()) return std::nullopt;
  return states[logged_state];
}

}  // namespace tickscope::internal
